from playwright.sync_api import expect

from tests.memory_helpers import PAIR, dump
from tests.visitors import app_on, browser_of, user_with
from tmx.store.accounts.users import all_users
from tmx.store.memories import create_memory

pytest_plugins = ["tests.browsers", "tests.databases", "tests.servers"]


def test_an_admin_adds_a_user_who_signs_in_and_makes_a_token(start, open_page, assert_accessible, sqlite):
    create_memory(sqlite.store, PAIR, "archive")
    create_memory(sqlite.store, PAIR, "<b>journal</b>", ["archive"])
    server = start("--no-worker")
    admin = open_page(server)
    admin.get_by_role("link", name="Users", exact=True).click()
    admin.get_by_label("Name", exact=True).fill("Ayşe Işık")
    admin.get_by_label("First password").fill("doğru at pil")
    admin.keyboard.press("Enter")
    admin.get_by_label("Right to <b>journal</b>").select_option("write")
    admin.get_by_role("button", name="Save the rights").click()
    expect(admin.get_by_text("also read its references: archive")).to_be_visible()
    assert_accessible(admin)
    admin.get_by_label("Right to archive").select_option("read")
    admin.get_by_role("button", name="Save the rights").click()
    expect(admin.get_by_text("also read its references")).to_be_hidden()

    page = open_page(server, signed_in=False)
    page.goto("/account")
    assert_accessible(page)
    page.get_by_label("Name").fill("ayşe ışık")
    page.get_by_label("Password").fill("doğru at pil")
    page.keyboard.press("Enter")
    page.get_by_label("What it is for").fill("OmegaT")
    page.keyboard.press("Enter")
    bearer = {"Authorization": f"Bearer {page.get_by_label('Copy the new token').input_value()}"}
    page.wait_for_url("**/account")
    assert_accessible(page)
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    edits = {"source_lang": "tr", "memory": "<b>journal</b>", "target_lang": "en", "edits": []}
    assert server.post("post-edits", bearer, **edits)[0] == 200

    admin.get_by_role("button", name="Disable").click()
    admin.get_by_role("button", name="Enable").wait_for()
    admin.get_by_role("link", name="Users").first.click()
    expect(admin.get_by_role("row", name="Ayşe Işık disabled")).to_contain_text("write")
    assert_accessible(admin)
    assert server.post("post-edits", bearer, **edits)[0] == 401
    page.reload()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_bad_forms_say_why_and_change_nothing(sqlite):
    store = sqlite.store
    admin, other = user_with(store, "Admin", is_admin=True), user_with(store, "Other")
    client = browser_of(app_on(sqlite), store, admin)
    before = dump(sqlite)
    for path, form, cause in (
        ("", {"name": "OTHER"}, "already exists"),
        ("", {"name": "New", "password": "short"}, "8 to 1,000"),
        (f"/{other.id}/rights", {"tr-en default": "own"}, "read, write or review"),
        (f"/{other.id}/tokens", {"label": "long" * 26}, "at most 100"),
        (f"/{other.id}/tokens/1/revoke", {}, "no token 1"),
        (f"/{10**30}/disable", {}, "no such user"),
        *((f"/{admin.id}/{deed}", {}, "lock yourself out") for deed in ("demote", "disable", "remove")),
    ):
        assert cause in client.post(f"/users{path}", data=form, follow_redirects=True).text
    assert dump(sqlite) == before
    client.post(f"/users/{other.id}/remove")
    assert all_users(store) == [admin]
