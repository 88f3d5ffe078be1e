"""The pages of a Turkish-English memory, through Flask's test client."""

import io

from lxml import html

from tests.visitors import app_on, browser_of


class Site:
    def __init__(self, workspace, user=None):
        self.workspace = workspace
        self.client = browser_of(app_on(workspace), workspace.store, user)

    def open(self, path, status=200, form=None, **query):
        """Follows redirects. With a form it posts."""
        named = {} if "?" in path else {"query_string": {"pair": "tr-en", "memory": "default", **query}}
        method = "GET" if form is None else "POST"
        response = self.client.open(path, method=method, data=form, follow_redirects=True, **named)
        assert response.status_code == status, response.text
        return response

    def page(self, *arguments, **query):
        return html.fromstring(self.open(*arguments, **query).text)

    def upload(self, path, files, status=200, form=(), **query):
        sent = [(io.BytesIO(content), name) for name, content in files.items()]
        return self.page(path, status, {"files": sent, **dict(form)}, **query)


def texts(page, path):
    return [" ".join(found.text_content().split()) for found in page.xpath(path)]


def notices(page):
    return texts(page, "//main/p[contains(@class, 'notice')]")
