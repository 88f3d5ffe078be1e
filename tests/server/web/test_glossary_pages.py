import pytest

from tests.memory_helpers import DEFAULT, PAIR
from tests.memory_site import Site, notices, texts
from tests.visitors import user_with
from tmx.store.accounts.rights import Right
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]

GLOSSARY = "/memories/glossary"
FILE = {"Terimler.csv": "Türkçe;English;status\nağ;network;\nağ;web;\nağ;net;deprecated\nyalnız;".encode()}


@pytest.fixture
def site(sqlite):
    return Site(sqlite)


def terms(page):
    cells = texts(page, "//tbody/tr/td[position() < 4]")
    return [" ".join(cells[start : start + 3]) for start in range(0, len(cells), 3)]


def test_terms_are_imported_corrected_and_removed(each_database):
    site = Site(each_database)

    def post(route, code=200, **form):
        return site.page(f"{GLOSSARY}/{route}", code, form)

    assert "This glossary has no terms yet" in texts(site.page(GLOSSARY), "//h2")
    assert notices(site.upload(f"{GLOSSARY}/import", FILE)) == [
        "Terimler.csv: added 3 terms to default (tr-en), 1 of them deprecated; "
        "skipped 1 without both languages."
    ]
    web = {"old_source": "ağ", "old_target": "web", "source": "ağ"}
    assert "must each have a letter" in notices(post("correct", 422, **web, target=" "))[0]
    corrected = post("correct", **web, target="<mesh>", status="admitted")
    assert terms(corrected) == ["ağ network preferred", "ağ <mesh> admitted", "ağ net deprecated"]
    assert "meanwhile" in notices(post("correct", 422, **web, target="grid"))[0]
    post("remove", 422)
    assert terms(post("remove", source="ağ", target="network"))[0] == "ağ <mesh> preferred"
    assert terms(post("remove", file="Terimler.csv")) == ["ağ <mesh> preferred"]


def test_terms_are_paged_and_searched(site):
    site.upload(f"{GLOSSARY}/import", {"a.txt": "".join(f"ışık {n:03}\tL{n}\n" for n in range(120)).encode()})
    second = site.page(site.page(GLOSSARY, q="IŞIK").xpath("//a[@rel='next']/@href")[0])
    assert terms(second) == [f"ışık {n} L{n} preferred" for n in range(100, 120)]
    assert terms(site.page(GLOSSARY, q="l119", page=7)) == ["ışık 119 L119 preferred"]


def test_a_writer_adds_terms_but_lifts_no_ban(site):
    site.upload(f"{GLOSSARY}/import", FILE)
    writer = Site(site.workspace, user_with(site.workspace.store, "w", {DEFAULT: Right.WRITE}))
    assert "ağ mesh preferred" in terms(
        writer.page(f"{GLOSSARY}/add", form={"source": "ağ", "target": "mesh"})
    )
    refused = writer.page(f"{GLOSSARY}/add", 422, {"source": "ağ", "target": "net"})
    assert "forbids" in notices(refused)[0] and refused.xpath("//input[@name='target']/@value") == ["net"]
    writer.open(f"{GLOSSARY}/add", 403, {"source": "ağ", "target": "net", "status": "preferred"})


def test_a_bad_file_is_named_as_the_user_names_it(site):
    [notice] = notices(site.upload(f"{GLOSSARY}/import", FILE | {"b.xlsx": b"text"}, 422))
    assert notice.startswith("Nothing was imported. b.xlsx: not a workbook")
    assert not terms(site.page(GLOSSARY))


@pytest.mark.parametrize("ending", ["tbx", "csv"])
def test_an_export_comes_back(site, ending):
    create_memory(site.workspace.store, PAIR, "copy")
    site.upload(f"{GLOSSARY}/import", FILE)
    before = terms(site.page(f"{GLOSSARY}/add", form={"source": "=cmd()", "target": "a / b"}))
    exported = site.open(f"{GLOSSARY}/export", format=ending)
    assert f"filename=default.tr-en.glossary.{ending};" in exported.headers["Content-Disposition"]
    assert terms(site.upload(f"{GLOSSARY}/import", {f"a.{ending}": exported.data}, memory="copy")) == before
    site.open(f"{GLOSSARY}/export", 422, format="pdf")
