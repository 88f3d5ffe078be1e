"""Users for tests, and Flask test clients that are signed in."""

import re

from server.app import create_app
from server.http.services import Services
from server.models import Models
from tmx.store.accounts.credentials import Kind, issue
from tmx.store.accounts.rights import set_rights
from tmx.store.accounts.users import add_user


def app_on(workspace, token="secret"):
    """For tests that load no model."""
    return create_app(Services(workspace, Models(workspace.settings, "google-t5/t5-small"), token))


def user_with(store, name, rights=None, is_admin=False):
    """`rights` maps memories to a `Right`."""
    user = add_user(store, name, None, is_admin)
    set_rights(store, user, rights or {})
    return user


def csrf_token_of(client):
    page = client.get("/sign-in", follow_redirects=True, headers={"Accept": "text/html"})
    return re.search(r'name="csrf-token" content="(\w+)"', page.text)[1]


def browser_of(app, store, user=None):
    """A client with the session of a user, or of the owner. It sends its CSRF token by itself."""
    client = app.test_client()
    name = client.get("/sign-in").headers["Set-Cookie"].partition("=")[0]
    client.set_cookie(name, issue(store, Kind.SESSION, user))
    client.environ_base["HTTP_X_CSRF_TOKEN"] = csrf_token_of(client)
    return client


def program_of(app, store, user):
    """A client with a new token of the user's."""
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {issue(store, Kind.TOKEN, user)}"
    return client
