import random
from contextlib import closing, suppress

from lang.terms import Term
from server.usecases.glossary import remove_from_glossary
from server.usecases.loaded_glossary import own_glossary
from server.usecases.typed_terms import add_typed_terms
from server.workspace import Workspace
from tests.memory_helpers import DEFAULT
from tmx.errors import Conflict, NotFound
from tmx.glossary.concepts import Status
from tmx.glossary.reading import Listed
from tmx.store.glossaries.terms import add_terms, changing_glossary

pytest_plugins = ["tests.databases"]

SOURCES, TARGETS = ["ağ", "Ağ", "sinir ağı", "veri", "veri tabanı"], ["net", "Net", "web", "data"]


def change(workspace, draw):
    source, target = draw.choice(SOURCES), draw.choice(TARGETS)
    with suppress(Conflict, NotFound):
        match draw.choice(["type", "type", "import", "remove"]):
            case "type":
                add_typed_terms(workspace, DEFAULT, [Listed(source, target, draw.choice(list(Status)))])
            case "import":
                with changing_glossary(workspace.store):
                    add_terms(workspace.store, DEFAULT, [(Term(source, one), "a.csv") for one in TARGETS[1:]])
            case "remove":
                remove_from_glossary(workspace, DEFAULT, [source], draw.choice([target, None]), None)


def test_a_glossary_that_follows_changes_is_the_one_that_is_read_afresh(each_database):
    draw, text, listings = random.Random(0), "Sinir ağları ve ağlar, veri tabanındaki veriyi işler.", set()
    with closing(Workspace(each_database.settings)) as other:
        for _ in range(20):
            for workspace in draw.choices([each_database, other], k=draw.randint(1, 3)):
                change(workspace, draw)
            followed = own_glossary(each_database.store, DEFAULT)
            with closing(Workspace(each_database.settings)) as fresh:
                read = own_glossary(fresh.store, DEFAULT)
            assert (followed.listed, followed.finder.find(text)) == (read.listed, read.finder.find(text))
            listings.add(tuple(read.listed))
    assert len(listings) > 10
