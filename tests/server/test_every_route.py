"""Calls every route as every kind of visitor, while one memory is full of marked and hostile text."""

import csv
import io
import re
from contextlib import closing, contextmanager
from urllib.parse import quote

import pytest
from lxml import etree, html
from sqlalchemy import event

from lang.codes import Pair
from server.app import create_app
from server.http.services import Services
from server.models import Models
from server.settings import Settings
from server.usecases import signing_in
from server.usecases.post_edits import PostEdit, store_post_edits
from server.usecases.typed_terms import add_typed_terms
from server.usecases.web_editor.uploads import upload_document
from tests.memory_helpers import dump, learn, table
from tests.routes import ADMIN, ANYONE, CALLS, LIBRETRANSLATE, READ, REVIEW, SOURCE, USER, WRITE
from tests.tuning_helpers import add_version
from tests.visitors import app_on, browser_of, program_of, user_with
from tmx.exchange.languages import Languages
from tmx.glossary.concepts import Status
from tmx.glossary.reading import Listed
from tmx.store.accounts.credentials import Kind, issue, tokens_of
from tmx.store.accounts.rights import Right
from tmx.store.memories import create_memory
from tmx.store.retraining.example_changes import Change
from tmx.store.retraining.jobs import enqueue, recent_jobs

pytest_plugins = ["tests.databases"]

PAIR, EN_DE = Pair("en", "de"), Languages("en", "de")
TEXT_MARK, NAME_MARK = "zqtext", "zqname"
ANY_MARK = re.compile(f"{TEXT_MARK}|{NAME_MARK}")
# It would break out of an attribute, of a script's data, and of an element.
HOSTILE = "=cmd() \"'></script><script>zqrun()</script><i zqrun>"
TEXT, SECRET = f"{HOSTILE} {TEXT_MARK}", f"{HOSTILE} {NAME_MARK}"
IDS = ("document_id", "job_id", "entry_id", "import_id")


@pytest.fixture(scope="module")
def models(model_cache):
    with closing(Models(Settings(model_cache, model_cache), "google-t5/t5-small")) as models:
        yield models


def fill(workspace, folder):
    """Gives the secret memory, and the values that name its things in an address."""
    store = workspace.store
    memory = create_memory(store, PAIR, SECRET)
    edits = [
        PostEdit(f"marked {n}", source, TEXT, mt=f"{TEXT} a", seconds=5, author=TEXT, document=TEXT)
        for n, source in enumerate([SOURCE, f"{TEXT} valve"])
    ]
    store_post_edits(workspace, PAIR, SECRET, edits, *PAIR)
    file_name = f"=cmd() <i zqrun> {TEXT_MARK}"
    learn(
        workspace,
        folder / f"{file_name}.tsv",
        table(("The pump runs.", f"Die Pumpe {TEXT_MARK}")),
        EN_DE,
        SECRET,
    )
    add_typed_terms(workspace, memory, [Listed(source, TEXT, Status.UNSTATED) for source in ("valve", TEXT)])
    content = f"{SOURCE}\n{TEXT}\n".encode()
    document = upload_document(workspace, f"{file_name}.txt", content, EN_DE, lambda _: memory, TEXT)
    first, second, imported = dump(workspace)["entries"]
    add_version(workspace, [first.id], memory=memory, examples=[Change(first.id, TEXT, TEXT, 2, 1)])
    enqueue(store, memory, "asked", {})
    user = user_with(store, TEXT, {memory: Right.WRITE})
    issue(store, Kind.TOKEN, user, TEXT)
    ids = document.id, recent_jobs(store)[-1].id, second.id, imported.batch_id
    return memory, dict(zip(IDS, ids, strict=True)) | {
        "user_id": user.id,
        "token_id": tokens_of(store, user)[0].id,
        "change": "disable",
        "position": 1,
        "number": 1,
        "filename": "base.css",
    }


class Visitor:
    def __init__(self, app, store, user):
        self.browser = browser_of(app, store, user) if user else app.test_client()
        self.program = program_of(app, store, user) if user else self.browser

    def send(self, call, memory, values, by_token=False):
        method, path = call.route.split()
        named = {"source_lang": "en", "target_lang": "de"} | ({"memory": memory} if memory else {})
        form = call.form and {
            name: (io.BytesIO(value[0]), value[1]) if isinstance(value, tuple) else value
            for name, value in call.form.items()
        }
        body = {"data": form or call.data} if call.json is None else {"json": named | call.json}
        return (self.program if by_token or call in LIBRETRANSLATE else self.browser).open(
            path.format(**values, memory=quote(memory or "default")),
            method=method,
            query_string=named | ({"pair": "en-de"} if memory else {}) | call.query,
            headers={} if by_token else {"Accept": "text/html"},
            buffered=True,
            **body,
        )


@contextmanager
def writes_to(store):
    """Statements that change the database, but for the dashboard's sums, which any visit may renew."""
    found = []

    def note(_connection, _cursor, statement, *_):
        if re.match(r"(INSERT INTO|UPDATE|DELETE FROM) (?!tally_)", statement):
            found.append(statement)

    event.listen(store._engine, "before_cursor_execute", note)
    yield found
    event.remove(store._engine, "before_cursor_execute", note)


def whole(answer):
    return f"{answer.headers}{answer.text}".lower()


def check_refusals(call, visitors, values, store):
    refusals = {400, 403} if call in LIBRETRANSLATE else {401, 403, 404}
    with writes_to(store) as writes:
        for level, visitor in visitors.items():
            for by_token in {False, "/api/" in call.route} if level < call.needs else ():
                answer = visitor.send(call, SECRET, values, by_token)
                to_sign_in = level is ANYONE and (answer.location or "").startswith("/sign-in")
                assert to_sign_in or answer.status_code in refusals, level
                assert level >= READ or TEXT_MARK not in whole(answer), level
    assert writes == []


def check_forgery(call, admin, values, store):
    if not call.route.startswith("GET") and call not in LIBRETRANSLATE:
        token = admin.browser.environ_base.pop("HTTP_X_CSRF_TOKEN")
        with writes_to(store) as writes:
            assert admin.send(call, SECRET, values).status_code == 403
        admin.browser.environ_base["HTTP_X_CSRF_TOKEN"] = token
        assert writes == []


def check_that_it_seems_not_to_exist(call, outsider, values):
    there = outsider.send(call, SECRET, values, by_token=True)
    missing = outsider.send(call, SECRET.replace(NAME_MARK, "absent"), values | dict.fromkeys(IDS, 999), True)
    assert (there.status_code, there.text.replace(NAME_MARK, "absent")) == (missing.status_code, missing.text)


def check_other_ways_in(call, outsider, values, workspace):
    """With the secret's ids but no memory, the outsider's own, or one of theirs that reads the secret."""

    def guarded():
        tables = {name: rows for name, rows in dump(workspace).items() if not name.startswith("tally_")}
        return set(filter(ANY_MARK.search, (f"{name} {row}" for name in tables for row in tables[name])))

    before = None if call.route.startswith("GET") else guarded()
    with writes_to(workspace.store) as writes:
        for memory in None, "own", "borrower":
            answer = outsider.send(call, memory, values)
            assert answer.status_code < 500
            assert not ANY_MARK.search(whole(answer)), memory
    assert not writes or guarded() == before


def check_success(call, visitor, values, store):
    with writes_to(store) as writes:
        answer = visitor.send(call, SECRET, values)
    assert answer.status_code == call.status if call.status else answer.status_code < 400, answer.text
    assert not (answer.location or "").startswith("/sign-in?")
    assert TEXT_MARK in whole(answer) or not call.shows
    assert not writes or call.writes or (call.needs >= WRITE and not call.route.startswith("GET"))
    return answer


def check_that_text_stays_text(call, answer):
    assert answer.headers["X-Content-Type-Options"] == "nosniff"
    assert answer.cache_control.no_store or "{filename}" in call.route
    if answer.mimetype == "text/html" and call.route != "GET /docs":
        assert answer.content_security_policy.default_src == "'self'"
        page = html.fromstring(answer.text)
        assert not page.xpath("//script[not(@src) and not(@type='application/json')] | //*[@zqrun or @style]")
    elif answer.mimetype in ("text/csv", "text/tab-separated-values"):
        rows = csv.reader(io.StringIO(answer.text), delimiter="," if answer.mimetype == "text/csv" else "\t")
        cells = [cell for row in rows for cell in row if "cmd()" in cell]
        assert {cell[:7] for cell in cells} == {"'=cmd()"}
    elif answer.mimetype == "application/xml":
        assert not etree.fromstring(answer.data).xpath("//*[local-name() = 'script']")
    if answer.mimetype not in ("text/html", "application/json", "text/css", "text/plain"):
        assert answer.headers["Content-Disposition"].startswith("attachment")


def test_the_walk_knows_every_route(sqlite):
    routes = {
        " ".join([method, re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule.rule)])
        for rule in app_on(sqlite).url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert routes == {call.route for call in CALLS}


def test_nobody_gets_or_changes_what_is_not_theirs(each_database, models, tmp_path, monkeypatch):
    monkeypatch.setattr(signing_in, "SCRYPT", "scrypt:256:8:1")
    workspace, store = each_database, each_database.store
    secret, values = fill(workspace, tmp_path)
    own, borrower = create_memory(store, PAIR, "own"), create_memory(store, PAIR, "borrower", [SECRET])
    store_post_edits(workspace, PAIR, "own", [PostEdit("own", "The valve is shut.", "Es ist zu.")], *PAIR)
    users = {
        ANYONE: None,
        USER: user_with(store, "outsider", {own: Right.REVIEW, borrower: Right.REVIEW}),
        **{
            level: user_with(store, level.name, {secret: Right[level.name]})
            for level in (READ, WRITE, REVIEW)
        },
        ADMIN: user_with(store, "admin", is_admin=True),
    }
    app = create_app(Services(workspace, models, "secret"))
    visitors = {level: Visitor(app, store, user) for level, user in users.items()}
    for call in CALLS:
        try:
            check_refusals(call, visitors, values, store)
            check_forgery(call, visitors[ADMIN], values, store)
            if call.needs >= READ:
                check_that_it_seems_not_to_exist(call, visitors[USER], values)
            check_other_ways_in(call, visitors[USER], values, workspace)
            least = visitors[READ if call.needs is USER else call.needs]
            check_that_text_stays_text(call, check_success(call, least, values, store))
        except AssertionError as failure:
            failure.add_note(call.route)
            raise
