"""What an admin does on the dashboard and the models' page. Each takes a signed-in Playwright page."""

from playwright.sync_api import expect

RETRAINING_MS = 900_000


def _go_to(page, name):
    with page.expect_navigation():
        page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def ter_on_the_dashboard(page):
    """The TER of MT, as the page writes it. It must be in the chart too."""
    _go_to(page, "Dashboard")
    expect(page.locator(".chart.wide circle.mt_ter").last).to_be_visible()
    return page.locator("#ter dd").first.inner_text()


def start_retraining(page):
    _go_to(page, "Models")
    page.get_by_role("button", name="Retrain now").click()
    expect(page.locator("#queue").get_by_role("progressbar")).to_be_visible()


def wait_for_the_job(page):
    """Gives what the page then says of it, such as `promoted Job 1 was the last: Version 1 is now…`."""
    expect(page.locator("#last-job")).to_be_visible(timeout=RETRAINING_MS)
    return page.locator("#last-job").inner_text()


def in_service(page):
    """`Version 1` or `The base model`."""
    return page.locator("#in-service .headline").inner_text()


def example_changes(page, version):
    """Opens a version's report, and gives each example's source, before, after and reference."""
    _go_to(page, "Models")
    page.get_by_role("link", name=f"Version {version}").click()
    page.wait_for_url("**/models/versions/**")
    return [example.locator("dd").all_inner_texts() for example in page.locator(".example").all()]


def roll_back(page):
    """Gives what is in service then."""
    _go_to(page, "Models")
    before = in_service(page)
    page.get_by_role("button", name="Roll back").click()
    expect(page.locator("#in-service .headline")).not_to_have_text(before)
    return in_service(page)
