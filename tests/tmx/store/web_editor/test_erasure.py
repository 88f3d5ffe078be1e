"""Forgetting, where documents are open in the editor."""

import time
from contextlib import closing, suppress
from dataclasses import replace

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, func, insert

from lang.codes import Pair
from server.usecases.forget import Forgetting
from server.usecases.learning.learn import learn_files
from tests.documents import Office, xliff
from tests.memory_helpers import dump, learn, table
from tests.visitors import user_with
from tmx.exchange.languages import Languages
from tmx.segment import Segment
from tmx.store.accounts.rights import Right
from tmx.store.dashboard.tally import catch_up
from tmx.store.entry import Entry
from tmx.store.log import SentEdit, all_entries, append_edits
from tmx.store.memories import Memory, create_memory
from tmx.store.postgresql import PostgresStore
from tmx.store.sqlite import SqliteStore

pytest_plugins = ["tests.databases", "tests.documents"]

MEMORY = Memory(Pair("en", "de"), "default")
SOURCE, TARGET = "The Quorvex trial failed.", "Die Zublatt-Studie scheiterte."
MARKERS = ["Quorvex", "Zublatt", "Wimbrel", "Xantusi", "geheimakte"]


def worked_on(office, folder):
    """With a post-edit, a draft, a suggestion, and a download that was edited further and learned."""
    content = xliff(SOURCE, "A Quorvex draft.", "The Quorvex end.").replace('"paper"', '"geheimakte"')
    document = office.upload(content, "geheimakte.xlf")
    office.work()
    document.put(1, TARGET)
    document.put(2, "Ein Wimbrel", "edited")
    saved = document.download(folder)
    saved.write_bytes(saved.read_bytes().replace(b"Ein Wimbrel", b"Das ist ein Entwurf von Xantusi."))
    assert learn_files(office.workspace, [saved])[0].stored.added == 1
    catch_up(office.store)
    return document


def markers_left(office, home, model_cache, since):
    content = repr(dump(office.workspace)).encode()
    for path in [*home.rglob("*"), *model_cache.rglob("*")]:
        # Older files cannot hold this text, and other tests may be compiling in the cache.
        with suppress(FileNotFoundError, IsADirectoryError):
            if path.is_relative_to(home) or path.stat().st_mtime > since:
                content += path.read_bytes()
    return [marker for marker in MARKERS if marker.encode() in content]


@pytest.mark.parametrize("what", ["document", "memory"])
def test_what_is_forgotten_is_in_no_byte(each_office, home, model_cache, tmp_path, what):
    each_office.models.engine(MEMORY.pair)
    since = time.time()
    document = worked_on(each_office, tmp_path)
    assert markers_left(each_office, home, model_cache, since) == MARKERS
    if what == "document":
        assert document.client.delete(document.url).json == {"forgotten": 2}
    else:
        Forgetting(each_office.workspace, MEMORY).carry_out()
    assert markers_left(each_office, home, model_cache, since) == []
    assert document.client.get(document.url).status_code == 404


def test_other_documents_keep_their_own_work_and_lose_what_they_borrowed(each_office):
    create_memory(each_office.store, MEMORY.pair, "reader", ["default"])
    first, twin = (each_office.upload(xliff(SOURCE, "1."), memory="default") for _ in range(2))
    first.put(1, TARGET)
    twin.put(2, "Erstens.")
    borrower = each_office.upload(xliff(SOURCE, "2."), memory="reader")
    each_office.work()
    assert twin.texts()[0] == borrower.texts()[0] == ("suggested", TARGET)
    first.client.delete(first.url)
    assert [*twin.texts(), *borrower.texts()] == [
        ("empty", ""),
        ("confirmed", "Erstens."),
        *[("empty", "")] * 2,
    ]
    assert [str(entry.target) for entry in all_entries(each_office.store, MEMORY)] == ["Erstens."]


def test_a_forgotten_source_loses_its_translation_in_documents_too(each_office, tmp_path):
    document = each_office.upload(xliff(f'<source>{SOURCE}</source><target state="final">Wimbrel</target>'))
    seen = document.put(1, TARGET)["version"]
    forgetting = Forgetting(each_office.workspace, MEMORY, [Segment.parse(SOURCE)])
    assert [holder.name for holder in forgetting.documents_holding()] == ["paper.xlf"]
    forgetting.carry_out()
    assert "Zublatt" not in repr(dump(each_office.workspace))
    assert b"Wimbrel" not in document.download(tmp_path).read_bytes()
    document.put(1, TARGET, "edited", base=seen, status=409)


@pytest.mark.parametrize("what", ["document", "import"])
def test_a_correction_goes_with_the_last_entry_of_its_source(each_office, tmp_path, what):
    store, document = each_office.store, each_office.upload(xliff(SOURCE, "Two."))
    pairs = [(SOURCE, TARGET), ("Two.", "Zwei.")]
    if what == "import":
        imported = learn(each_office.workspace, tmp_path / "a.tsv", table(*pairs), Languages("en", "de"))
    else:
        for position, (_, target) in enumerate(pairs, 1):
            document.put(position, target)
    kept = Entry(Segment.parse("Two."), Segment.parse("Beide."), "en", "de")
    corrections = [replace(kept, source=Segment.parse(source), correction=True) for source, _ in pairs]
    append_edits(store, MEMORY, [SentEdit(str(n), "", entry) for n, entry in enumerate([kept, *corrections])])
    if what == "import":
        assert Forgetting(each_office.workspace, MEMORY, import_id=imported.stored.id).carry_out() == 3
    else:
        assert document.client.delete(document.url).json == {"forgotten": 3}
    assert [str(entry.source) for entry in all_entries(store, MEMORY)] == ["Two.", "Two."]


def test_a_translator_may_remove_their_own_document_but_not_its_post_edits(office, tmp_path):
    ayse, deniz = (office.client(user_with(office.store, name, {MEMORY: Right.WRITE})) for name in "ad")
    document = office.upload(xliff(SOURCE, "<source>The end.</source><target>Wimbrel</target>"), by=ayse)
    document.download(tmp_path)
    document.put(1, TARGET)
    assert ayse.delete(document.url).status_code == 403
    assert deniz.delete(f"{document.url}?keep_learned=true").status_code == 403
    assert ayse.delete(f"{document.url}?keep_learned=true").json == {"forgotten": 0}
    assert len(list(all_entries(office.store, MEMORY))) == 1
    assert b"Wimbrel" not in b"".join(
        path.read_bytes() for path in office.workspace.settings.home.glob("*.db*")
    )


def test_a_memory_of_schema_0004_takes_documents(each_database, models):
    url, old = each_database.settings.database_url, MetaData()
    opened = PostgresStore(url) if url else SqliteStore(each_database.settings.home / "tashih.db")
    with closing(opened) as store, store.writing() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "tashih_migrations:.")
        command.upgrade(config, "0004")
        old.reflect(connection)
        named = {"source_lang": "en", "target_lang": "de", "name": "client"}
        connection.execute(insert(old.tables["memories"]).values(**named, revision=0, created_at=func.now()))
    document = Office(each_database, models).upload(xliff(SOURCE), memory="client")
    assert document.put(1, TARGET)["state"] == "confirmed"
