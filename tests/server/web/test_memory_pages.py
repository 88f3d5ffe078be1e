import csv
import gzip
import io
from pathlib import Path

import pytest

from server.usecases.uploads import clear_abandoned_uploads
from tests.jobs import CONFIRMED, job
from tests.memory_helpers import DEFAULT, PAIR, current, learn, log, send, table, tmx, tu
from tests.memory_site import Site, notices, texts
from tests.visitors import user_with
from tmx.store.accounts.rights import Right
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]

TARGETS = "//td[@data-target]"
ROWS = table(("bir", "one"), ("iki", "two"), ("üç", "")).encode()


@pytest.fixture
def site(sqlite):
    return Site(sqlite)


def files_under(home):
    return [path for path in home.rglob("*") if path.is_file() and not path.name.endswith(".lock")]


def test_memories_are_created_and_listed_with_their_sizes(each_database):
    site = Site(each_database)
    assert texts(site.page("/memories"), "//tbody/tr/*[4]") == ["Empty: import a file"]
    send(site.workspace, "bir", "one")
    site.open("/memories/glossary/add", form={"source": "ağ", "target": "net"})
    form = {"pair": " TR-en ", "name": "a/b & <c>", "references": "tr-en default"}
    created = site.page("/memories", form=form)
    assert texts(created, "//h1 | //h2") == ["a/b & <c>", "This memory has no translations yet"]
    listed = site.page("/memories")
    assert texts(listed, "//tbody/tr/*[position() != 2]") == [
        *("default", "", "1", "1"),
        *("a/b & <c>", "default", "Empty: import a file", "0"),
    ]
    for wrong, cause in ({}, "exists"), ({"pair": "tr"}, "not a language"), ({"pair": "en-de"}, "reference"):
        refused = site.page("/memories", 422, form | wrong)
        assert cause in notices(refused)[0]
        assert refused.xpath("//input[@name='name']/@value") == ["a/b & <c>"]


def test_references_are_changed_in_order_and_those_shut_out_are_named(site):
    store = site.workspace.store
    for name in ("old", "older"):
        create_memory(store, PAIR, name)
    user_with(store, "Ayşe", {DEFAULT: Right.WRITE})
    page = site.page("/memories/references", form={"references": ["older"]})
    assert (page.xpath("//input[@name='references']/@value"), page.xpath("//@checked/../@value")) == (
        ["older", "old"],
        ["older"],
    )
    assert "closed to Ayşe" in page.text_content()
    assert "closed to" not in site.open("/memories/references", form={}).text
    site.open("/memories/references", 404, {"references": "gone"})


def test_entries_are_paged_and_searched(site, tmp_path):
    learn(site.workspace, tmp_path / "a.tsv", table(*((f"Sayı {n}", f"N {n}") for n in range(60))))
    send(site.workspace, "IŞI<b0>K</b0> <script>", "light")
    first = site.page("/memories/entries")
    second = site.page(first.xpath("//a[@rel='next']/@href")[0])
    assert texts(first, TARGETS) + texts(second, TARGETS) == ["light", *(f"N {n}" for n in range(59, -1, -1))]
    assert not second.xpath("//a[@rel='next']")
    found = site.page("/memories/entries", q="ışık")
    assert (texts(found, "//mark"), texts(found, "//td[1]")) == (["IŞI", "K"], ["IŞI<b0>K</b0> <script>"])
    assert texts(site.page("/memories/entries", q="ışık", side="target"), "//h2") == ["No entry has “ışık”"]
    assert len(texts(site.page("/memories/entries", before="9" * 30, side="x"), TARGETS)) == 50


def test_an_entry_is_corrected_once(site):
    send(site.workspace, "bir", "on", mt="an", seconds=3, author="Ayşe")
    effort = site.open("/dashboard/effort.csv").text
    [address] = site.page("/memories/entries").xpath("//tr/@data-correct")
    for target, status in (" ", 422), (7, 422), ("a" * 20_001, 422), ("one", 200), ("One", 409):
        assert site.client.post(address, json={"target": target}).status_code == status
    page = site.page("/memories/entries")
    assert (texts(page, TARGETS), texts(page, "//td/span")) == (["one"], ["corrected"])
    assert "Ayşe" in effort and site.open("/dashboard/effort.csv").text == effort


def test_forgetting_asks_first_and_leaves_no_byte(site, home):
    send(site.workspace, "gizli", "MARKER one")
    send(site.workspace, "gizli", "MARKER two")
    site.upload("/memories/files", {"a.tsv": table(("saklı", "MARKER three")).encode()})
    send(site.workspace, "açık", "open")

    def forget(path, link, question):
        [address] = site.page(path).xpath(f"{link}[contains(., 'Forget')]/@href")
        before = log(site.workspace)
        assert question in " ".join(texts(site.page(address), "//form[@data-busy]"))
        assert log(site.workspace) == before
        return notices(site.page(address, form={}))

    erased = forget("/memories/entries", "//tbody/tr[3]//a", "gizli MARKER two MARKER one")
    assert erased == ["Erased 2 segments from default (tr-en)."]
    forget("/memories/files", "//tbody//a", "the 1 segment that default (tr-en) learned from a.tsv")
    assert [str(entry.target) for entry in log(site.workspace)] == ["open"]
    assert not [path for path in files_under(home) if b"MARKER" in path.read_bytes()]
    forget("/memories/entries", "//main/div/a", "its glossary and its 1 segment")
    assert not log(site.workspace)


def test_files_are_imported_with_their_counts(site, home, tmp_path):
    swapped = tu("The results of this study are given below.", "Bu çalışmanın sonuçları aşağıda verilmiştir.")
    files = {
        "../Çeviri.TSV": ROWS,
        "old.tmx.gz": gzip.compress(tmx(tu("dört", "four"), swapped).encode()),
        "paper.xlf": Path(job(tmp_path / "paper.xlf", ("beş", "five", CONFIRMED))).read_bytes(),
    }
    page = site.upload("/memories/files", files)
    assert [notice.replace(" into default (tr-en) as import", "") for notice in notices(page)] == [
        "../Çeviri.TSV: learned 2 segments 1; skipped 1 empty.",
        "old.tmx.gz: learned 1 segment 2; skipped 1 set aside as in the wrong language.",
        "paper.xlf: learned 1 segment 3.",
    ]
    assert "The results of this study are given below." in texts(page, "//td")
    again = site.upload("/memories/files", files, form={"any_language": "on"})
    assert "2 already known" in notices(again)[0]
    assert len(log(site.workspace)) == 5
    assert all(path.name.startswith("tashih.db") for path in files_under(home))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a:b.tmx", b"<tmx><body>", "a:b.tmx, line 1: unreadable XML"),
        ("a.pdf", b"x", "a.pdf: unknown format"),
        ("..", b"x", "..: unknown format"),
        ("ş" * 300 + ".csv", b"", "ş.csv: no header row"),
        ("a.tsv.gz", ROWS, "a.tsv.gz: not a whole gzip file"),
        ("a.tsv.gz", gzip.compress(b" " * (2 << 20), mtime=0), "a.tsv.gz: over 1 MiB"),
        ("a.xlf", b'<xliff version="1.2"><file source-language="de"/></xliff>', "a.xlf: "),
    ],
    ids=range(7),
)
def test_a_bad_upload_is_named_and_leaves_nothing(site, home, monkeypatch, name, content, cause):
    monkeypatch.setattr("server.web.memory_requests.MAX_UNPACKED_BYTES", 1 << 20)
    [notice] = notices(site.upload("/memories/files", {"good.tsv": ROWS, name: content}, 422))
    assert cause in notice and str(home) not in notice
    assert not log(site.workspace)
    assert all(path.name.startswith("tashih.db") for path in files_under(home))


def test_an_upload_past_the_limit_is_refused(site, monkeypatch):
    monkeypatch.setattr("server.web.memory_requests.MAX_UPLOAD_BYTES", 1 << 20)
    refused = site.open("/memories/files", 413, {"files": (io.BytesIO(b" " * (1 << 20)), "a.tsv")})
    assert "1 MiB" in refused.text
    assert "up to 56 MiB" in site.open("/memories/files").text
    assert "Choose a file" in notices(site.page("/memories/files", 422, {}))[0]


def test_what_a_killed_server_left_is_cleared(site, home):
    (left := home / "importing/0/secret.tmx").parent.mkdir(parents=True)
    left.touch()
    clear_abandoned_uploads(site.workspace)
    assert not left.exists()


@pytest.mark.parametrize("ending", ["tmx", "tsv", "csv"])
def test_an_export_holds_no_formula_and_comes_back(site, ending):
    name = 'İş "a"/b'
    create_memory(site.workspace.store, PAIR, name)
    rows = [("=cmd()", '"=cmd()"'), ("- Evet", "'- Yes"), ("a\t=1", "b,\n@c"), ("'tis", " +1")]
    for source, target in rows:
        send(site.workspace, source, target, name)
    response = site.open("/memories/export", memory=name, format=ending)
    assert response.headers["Content-Disposition"] == (
        f"attachment; filename=___a_b.tr-en.{ending}; filename*=UTF-8''%C4%B0%C5%9F_a_b.tr-en.{ending}"
    )
    if ending != "tmx":
        text = io.StringIO(response.data.decode("utf-8-sig"))
        cells = [cell for row in csv.reader(text, delimiter="\t" if ending == "tsv" else ",") for cell in row]
        assert len(cells) == 20 and not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]
    site.upload("/memories/files", {f"back.{ending}": response.data})
    assert [(str(entry.source), str(entry.target)) for entry in log(site.workspace)] == rows


def test_a_reader_is_offered_no_change_and_an_id_opens_no_other_memory(site):
    store = site.workspace.store
    own = create_memory(store, PAIR, "own")
    send(site.workspace, "bir", "one", "default")
    reader = Site(site.workspace, user_with(store, "r", {DEFAULT: Right.READ, own: Right.REVIEW}))
    for path in "", "/entries", "/files", "/glossary":
        assert not reader.page(f"/memories{path}").xpath("//main//form[@method='post'] | //tr[@data-correct]")
    for memory, status in ("default", 403), ("own", 404):
        reader.open("/memories/entries/1/forget", status, {}, memory=memory)
        address = f"/memories/entries/1/correction?pair=tr-en&memory={memory}"
        assert reader.client.post(address, json={"target": "x"}).status_code == status
    assert current(site.workspace, "bir") == "one"
    stranger = Site(site.workspace, user_with(store, "s"))
    assert texts(stranger.page("/memories"), "//h2") == ["No memory is open to you yet"]


def test_below_review_an_export_names_no_colleague(sqlite):
    for name in ("ayse", "deniz"):
        send(sqlite, f"Cümle {len(name)}", "Sentence", author=name, seconds=3)
    reader = Site(sqlite, user_with(sqlite.store, "ayse", {DEFAULT: Right.READ}))
    exported = reader.open("/memories/export", format="tmx").text
    assert "ayse" in exported
    assert "deniz" not in exported
    assert "deniz" in Site(sqlite).open("/memories/export", format="tmx").text
