"""What a user's token opens. tests/server/test_every_route.py checks that nothing else is open."""

import gzip
from uuid import uuid4

import pytest
from sqlalchemy import event

from server.app import create_app
from server.http.services import Services
from server.models import Models
from server.tokens import metrics_token
from tests.memory_helpers import DEFAULT, PAIR, dump, log, send, show, tmx, tu
from tests.visitors import app_on, program_of, user_with
from tmx.store.accounts.credentials import Kind, holder_of, issue, revoke_token, tokens_of
from tmx.store.accounts.rights import Right, set_rights
from tmx.store.accounts.users import change_user, remove_user
from tmx.store.forgetting import forget_memory
from tmx.store.memories import configure_memory, create_memory

pytest_plugins = ["tests.databases"]

TR_EN = {"source_lang": "tr", "target_lang": "en"}


def edit(client, memory, id=None, **fields):
    one = {"id": id or str(uuid4()), "source": "kalp", "target": "heart", **fields}
    return client.post("/api/v1/post-edits", json={**TR_EN, "memory": memory, "edits": [one]})


def names(client):
    return [one["name"] for one in client.get("/api/v1/memories", query_string=TR_EN).json["memories"]]


@pytest.fixture
def journal(sqlite):
    return create_memory(sqlite.store, PAIR, "journal")


@pytest.fixture
def holding(sqlite):
    """A client with the token of a new user who has these rights."""
    app = app_on(sqlite)
    return lambda name, rights: program_of(app, sqlite.store, user_with(sqlite.store, name, rights))


def test_each_right_opens_what_omegat_needs_and_says_what_is_lacking(holding, journal):
    packed = gzip.compress(tmx(tu("bir", "one")).encode())
    statuses = {}
    for right in Right:
        client = holding(str(right), {journal: right})
        assert names(client) == ["journal"]
        answers = [
            client.get("/api/v1/models", query_string={**TR_EN, "memory": "journal"}),
            edit(client, "journal"),
            client.post("/api/v1/imports", query_string={**TR_EN, "memory": "journal"}, data=packed),
            client.post("/api/v1/memories", json={**TR_EN, "name": "own"}),
        ]
        statuses[right] = [answer.status_code for answer in answers]
        assert all("admin" in answer.json["message"] for answer in answers if answer.status_code == 403)
    assert list(statuses.values()) == [[200, 403, 403, 403], [200, 200, 403, 403], [200, 200, 200, 403]]


def test_the_author_is_the_user_whatever_the_client_says(sqlite, holding, journal):
    client = holding("Ayşe", {journal: Right.WRITE})
    edit(client, "journal", author="Mehmet")
    sent = {"q": "göz", "s": "eye", "source": "tr", "target": "en"}
    key = client.environ_base.pop("HTTP_AUTHORIZATION").split()[1]
    assert client.post("/memory/journal/suggest", data={**sent, "api_key": key}).json == {"success": True}
    assert [entry.author for entry in log(sqlite, "journal")] == ["Ayşe", "Ayşe"]


def test_ids_from_another_memory_tell_nothing(sqlite, holding, journal):
    used, shown = str(uuid4()), show(sqlite, "kalp", "a secret heart")
    send(sqlite, "kalp", "secret", "default", id=used, mt="a secret")
    client = holding("Ayşe", {journal: Right.WRITE})
    for _ in range(2):
        [receipt] = edit(client, "journal", used, suggestion_id=shown).json["edits"]
        assert (receipt["id"], receipt["ter"]) == (used, None)
    assert [entry.start for entry in log(sqlite, "journal")] == [None]
    assert edit(client, "journal", used, target="another").status_code == 409


def test_a_user_is_told_of_their_own_memories_alone(sqlite, holding, journal):
    secret = create_memory(sqlite.store, PAIR, "merger")
    assert "(journal)" in edit(holding("one", {journal: Right.WRITE}), None).json["message"]
    assert edit(holding("two", {DEFAULT: Right.WRITE}), None).status_code == 200
    nobody = holding("three", {})
    assert (names(nobody), edit(nobody, None).status_code) == ([], 404)
    told = edit(nobody, "merger").json
    forget_memory(sqlite.store, secret)
    assert edit(nobody, "merger").json == told


def test_a_default_memory_without_a_row_is_not_there_for_the_taking(sqlite, holding):
    client = holding("Ayşe", {})
    assert edit(client, "default").status_code == edit(client, None).status_code == 404
    assert dump(sqlite)["memories"] == []


def test_a_right_waits_until_the_references_may_be_read_too(each_database):
    store = each_database.store
    archive, journal = (create_memory(store, PAIR, name) for name in ("archive", "journal"))
    user = user_with(store, "Ayşe", {journal: Right.REVIEW})
    client = program_of(app_on(each_database), store, user)
    assert edit(client, "journal").status_code == 200
    configure_memory(store, journal, ["archive"])
    asked = {**TR_EN, "memory": "journal", "segments": [{"text": "kalp"}]}
    for refused in edit(client, "journal"), client.post("/api/v1/translate", json=asked):
        assert refused.status_code == 403
        assert "reference" in refused.text
        assert "archive" not in refused.text
    set_rights(store, user, {archive: Right.READ})
    assert [edit(client, name).status_code for name in ("journal", "archive")] == [200, 403]


def test_a_new_memory_under_a_forgotten_name_inherits_nobody(each_database):
    store = each_database.store
    journal = create_memory(store, PAIR, "journal")
    client = program_of(app_on(each_database), store, user_with(store, "Ayşe", {journal: Right.READ}))
    forget_memory(store, journal)
    create_memory(store, PAIR, "journal")
    assert names(client) == []


def test_a_token_ends_at_once_with_its_revocation_or_its_user(each_database):
    store, app = each_database.store, app_on(each_database)
    user = user_with(store, "Ayşe")
    clients = [program_of(app, store, user) for _ in range(2)]

    def statuses():
        return [client.get("/api/v1/jobs").status_code for client in clients]

    revoke_token(store, user, tokens_of(store, user)[0].id)
    assert statuses() == [401, 200]
    change_user(store, user, disabled=True)
    assert statuses() == [401, 401]
    change_user(store, user, disabled=False)
    assert statuses() == [401, 200]
    remove_user(store, user)
    assert statuses() == [401, 401]


def test_no_other_secret_passes_for_a_token(sqlite):
    client = app_on(sqlite).test_client()
    others = [issue(sqlite.store, kind, None) for kind in Kind if kind != Kind.TOKEN]
    metrics = metrics_token("secret")
    for secret in [*others, metrics]:
        assert client.get("/api/v1/jobs", headers={"Authorization": f"Bearer {secret}"}).status_code == 401
    assert client.get("/metrics", headers={"Authorization": f"Bearer {metrics}"}).status_code == 200


def test_a_user_is_not_told_where_the_database_lies(sqlite, holding, journal):
    client = holding("Ayşe", {journal: Right.WRITE})
    event.listen(sqlite.store._engine, "checkout", lambda raw, *_: raw.execute("PRAGMA query_only = ON"))
    assert edit(client, "journal").json["message"] == "the database: attempt to write a readonly database"


def test_a_user_and_all_their_rights_are_one_query(sqlite, journal):
    token = issue(sqlite.store, Kind.TOKEN, user_with(sqlite.store, "Ayşe", {journal: Right.READ}))
    statements = []
    event.listen(sqlite.store._engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    assert list(holder_of(sqlite.store, Kind.TOKEN, token).grants) == [journal]
    assert [statement.split()[0] for statement in statements] == ["BEGIN", "SELECT"]


def test_a_user_cannot_make_the_server_fetch_the_model_of_a_pair_that_is_not_in_use(sqlite, journal):
    app = create_app(Services(sqlite, Models(sqlite.settings), "secret"))
    client = program_of(app, sqlite.store, user_with(sqlite.store, "Ayşe"))
    asked = {"plain": True, "segments": []}
    assert client.post("/api/v1/translate", json=asked | TR_EN).status_code == 200
    for route in ("translate", "prepare"):
        refused = client.post(f"/api/v1/{route}", json=asked | {"source_lang": "fi", "target_lang": "en"})
        assert (refused.status_code, "fi-en is not in use" in refused.text) == (404, True)


def test_the_list_of_memories_tells_a_user_that_they_cannot_create_one(holding):
    assert holding("Ayşe", {}).get("/api/v1/memories", query_string=TR_EN).json["restricted"] is True
