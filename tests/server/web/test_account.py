import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from server.settings import Settings
from server.usecases import signing_in
from server.usecases.signing_in import hash_of, owner_link
from server.workspace import Workspace
from tests.memory_helpers import dump
from tests.visitors import app_on, browser_of, csrf_token_of, program_of, user_with
from tmx.store.accounts.credentials import tokens_of
from tmx.store.accounts.tables import credentials, sign_in_attempts
from tmx.store.accounts.users import add_user, change_user

pytest_plugins = ["tests.databases"]

PASSWORD = "doğru at pil zımba"
PAGE = {"Accept": "text/html"}


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(signing_in, "SCRYPT", "scrypt:256:8:1")


@pytest.fixture
def app(sqlite):
    return app_on(sqlite)


@pytest.fixture
def ayse(sqlite):
    return add_user(sqlite.store, "Ayşe Işık", hash_of(PASSWORD))


def submit(client, path, **fields):
    return client.post(path, data={"csrf_token": csrf_token_of(client), **fields})


def sign_in(client, password=PASSWORD, name="Ayşe Işık", query=""):
    return submit(client, f"/sign-in{query}", name=name, password=password)


def at(app, address):
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = address
    return client


def is_in(client):
    return client.get("/account").status_code == 200


def expire(workspace, table):
    with workspace.store.writing() as connection:
        connection.execute(update(table).values(expires_at=datetime.now(UTC) - timedelta(seconds=1)))


def test_a_page_leads_to_signing_in_and_back(app, ayse):
    client = app.test_client()
    form = client.get("/account?from=mail", headers=PAGE).location
    decomposed = PASSWORD.replace("ğ", "g\u0306")
    assert submit(client, form, name=" AYŞE IŞIK", password=decomposed).location == "/account?from=mail"
    assert "Ayşe Işık" in client.get("/account").text


@pytest.mark.parametrize("place", ["//evil.test", "/%5Cevil.test", "/%09/evil.test", "https://evil.test"])
def test_it_never_leads_to_another_site(app, ayse, place):
    assert sign_in(app.test_client(), query=f"?next={place}").location == "/"


def test_a_refusal_does_not_say_whether_the_name_exists(app, ayse, sqlite):
    change_user(sqlite.store, add_user(sqlite.store, "gone", hash_of(PASSWORD)), disabled=True)
    user_with(sqlite.store, "robot")
    client = app.test_client()
    tried = {"Ayşe Işık": "wrong", "nobody": PASSWORD, "gone": PASSWORD, "robot": ""}
    answers = {name: sign_in(client, password, name) for name, password in tried.items()}
    assert len({(one.status_code, one.text.replace(f'"{name}"', "")) for name, one in answers.items()}) == 1
    assert not is_in(client)


def test_a_session_is_new_and_ends_on_the_server(app, ayse):
    client, thief = app.test_client(), app.test_client()
    name, planted = re.match(r"(.*?)=(\w+)", client.get("/sign-in").headers["Set-Cookie"]).groups()
    sign_in(client)
    thief.set_cookie(name, planted)
    assert not is_in(thief)
    thief.set_cookie(name, client.get_cookie(name).value)
    assert is_in(thief)
    submit(client, "/sign-out")
    assert not is_in(thief)


def test_sessions_and_links_expire(app, ayse, sqlite):
    client, link = browser_of(app, sqlite.store, ayse), owner_link(sqlite.store, "")
    expire(sqlite, credentials)
    assert not is_in(client)
    assert "over an hour old" in client.get(link, follow_redirects=True).text


def test_a_preview_does_not_use_up_the_link(app, sqlite):
    client, link = app.test_client(), owner_link(sqlite.store, "")
    app.test_client().head(link)
    client.get(link)
    assert is_in(client)


def test_signing_out_everywhere_spares_other_people(app, ayse, sqlite):
    clients = [browser_of(app, sqlite.store, user) for user in (None, None, ayse)]
    submit(clients[0], "/sign-out", everywhere="")
    assert list(map(is_in, clients)) == [False, False, True]


def test_signing_in_is_guarded_against_forgery(app, ayse):
    client = app.test_client()
    own, form = csrf_token_of(client), {"name": ayse.name, "password": PASSWORD}
    for token, site in ("", "none"), (csrf_token_of(app.test_client()), "none"), (own, "same-site"):
        client.post("/sign-in", data={**form, "csrf_token": token}, headers={"Sec-Fetch-Site": site})
        assert not is_in(client)


def test_guesses_are_limited_for_any_name_and_lock_nobody_else_out(each_database):
    app, store = app_on(each_database), each_database.store
    add_user(store, "Ayşe Işık", hash_of(PASSWORD))
    guesser = at(app, "192.0.2.1")
    for name in "Ayşe Işık", "nobody":
        assert [sign_in(guesser, "guess", name).status_code for _ in range(6)] == [403] * 5 + [429]
    refused = sign_in(guesser)
    assert (refused.status_code, 850 < int(refused.headers["Retry-After"]) <= 900) == (429, True)
    assert sign_in(at(app, "192.0.2.2")).status_code == 303
    expire(each_database, sign_in_attempts)
    assert sign_in(guesser).status_code == 303
    assert dump(each_database)["sign_in_attempts"] == []


def test_guesses_that_arrive_together_all_count(app, ayse):
    with ThreadPoolExecutor(12) as pool:
        statuses = pool.map(lambda _: sign_in(app.test_client(), "guess").status_code, range(12))
    assert sorted(statuses) == [403] * 5 + [429] * 7


def test_many_names_or_many_addresses_are_limited_but_not_the_users_own_browser(app, ayse, monkeypatch):
    monkeypatch.setattr(signing_in, "TRIES_FROM_AN_ADDRESS", 3)
    monkeypatch.setattr(signing_in, "TRIES_FOR_A_NAME", 3)
    own = at(app, "2001:db8::1")
    sign_in(own)
    submit(own, "/sign-out")
    names = [sign_in(at(app, f"2001:db8::{n}"), "guess", f"name {n}").status_code for n in range(4)]
    addresses = [sign_in(at(app, f"192.0.2.{n}"), "guess").status_code for n in range(4)]
    assert names == addresses == [403, 403, 403, 429]
    assert sign_in(own).status_code == 303


def test_a_new_password_needs_the_old_and_signs_the_others_out(app, ayse, sqlite):
    here, there = (browser_of(app, sqlite.store, ayse) for _ in range(2))

    def change(current, password, again):
        form = {"current": current, "password": password, "again": again}
        return here.post("/account/password", data=form, follow_redirects=True).text

    assert "is wrong" in change("wrong", "new and long", "new and long")
    assert "8 to 1,000 characters" in change(PASSWORD, "short", "short")
    assert "differ" in change(PASSWORD, "new and long", "new and wrong")
    assert is_in(there)
    assert "is changed" in change(PASSWORD, "new and long", "new and long")
    assert not is_in(there)
    assert [sign_in(app.test_client(), one).status_code for one in (PASSWORD, "new and long")] == [403, 303]


def test_a_token_is_shown_once_kept_as_a_digest_and_makes_no_other(app, ayse, sqlite):
    client = browser_of(app, sqlite.store, ayse)
    token = re.search(r'id="new-token".*?value="(\w+)"', submit(client, "/account/tokens", label="a").text)[1]
    assert token not in client.get("/account").text
    assert not [secret for secret in (token, PASSWORD) if secret in str(dump(sqlite))]
    bearer = {"Authorization": f"Bearer {token}"}
    assert app.test_client().get("/api/v1/jobs", headers=bearer).status_code == 200
    assert program_of(app, sqlite.store, ayse).post("/account/tokens").status_code == 403
    submit(client, f"/account/tokens/{tokens_of(sqlite.store, ayse)[0].id}/revoke")
    assert app.test_client().get("/api/v1/jobs", headers=bearer).status_code == 401


@pytest.mark.parametrize("each_database", ["postgresql"], indirect=True)
def test_servers_on_one_database_share_sessions_and_others_leave_them_alone(each_database, tmp_path):
    add_user(each_database.store, "Ayşe Işık", hash_of(PASSWORD))
    client = app_on(each_database).test_client()
    token = csrf_token_of(client)
    with (
        closing(Workspace(replace(each_database.settings, home=tmp_path / "second"))) as second,
        closing(Workspace(Settings(tmp_path / "apart", tmp_path))) as apart,
    ):
        client.application = app_on(second, "another")
        client.post("/sign-in", data={"csrf_token": token, "name": "Ayşe Işık", "password": PASSWORD})
        client.application = app_on(apart)
        client.get(owner_link(apart.store, ""))
        assert "You are the owner" in client.get("/account").text
    client.application = app_on(each_database)
    assert "Ayşe Işık" in client.get("/account").text


def test_a_browser_gets_an_error_as_a_page(app, ayse, sqlite):
    client = browser_of(app, sqlite.store, ayse)
    for path, status in ("/users", 403), ("/nowhere", 404):
        page, data = client.get(path, headers=PAGE), client.get(path)
        assert (page.status_code, page.mimetype, data.mimetype) == (status, "text/html", "application/json")
