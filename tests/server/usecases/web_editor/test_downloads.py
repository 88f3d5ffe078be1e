"""What an uploaded file becomes, in each format, and what `learn` makes of that. The edits are simulated."""

import subprocess
from pathlib import Path

import pytest
from lxml import etree

from server.usecases.learning.learn import learn_files
from server.usecases.translation.document import FileJob, translate_document
from server.usecases.web_editor import uploads
from tests.documents import Open, xliff
from tests.word_files import p, r, texts, word_file, zipped
from tests.xliff_checks import schemas
from tmx.documents.document import Status
from tmx.documents.in_memory import as_path
from tmx.documents.reading import open_document
from tmx.exchange.languages import Languages

pytest_plugins = ["tests.databases", "tests.documents"]

STATES = sorted((Path(__file__).parents[3] / "fixtures/states").iterdir())
STATUSES = {"edited": Status.DRAFT, "confirmed": Status.CONFIRMED, "reviewed": Status.REVIEWED}
EN_DE = Languages("en", "de")


def reworded(row):
    return [*row["source"], f"Satz {row['position']} <b0> & ਪੰਜਾਬੀ"]


def edit_all(document, state):
    rows = [row for row in document.rows() if row["state"] != "locked"]
    return [document.put(row["position"], reworded(row), state) for row in rows]


def learned(office, path):
    return learn_files(office.workspace, [path], None, "default")[0].stored.added


@pytest.mark.parametrize("state", STATUSES)
def test_every_state_of_every_format_can_be_edited_and_counts_once(office, tmp_path, state):
    for path in STATES:
        document = office.upload(path.read_bytes(), path.name)
        before = open_document(path).units
        assert open_document(document.download(tmp_path)).units == before, path
        edit_all(document, state)
        saved = document.download(tmp_path)
        for old, new in zip(before, open_document(saved).units, strict=True):
            if old.status is Status.LOCKED:
                assert (new.status, new.target) == (Status.LOCKED, old.target) or not old.source.text.strip()
                continue
            expected = Status.CONFIRMED if (path.suffix, state) == (".po", "reviewed") else STATUSES[state]
            assert (new.status, "<b0> & ਪੰਜਾਬੀ" in new.target.text) == (expected, True), path
        assert state == "edited" or learned(office, saved) == 0, path
        if path.suffix == ".po":
            subprocess.run(["msgfmt", "-o", tmp_path / "messages.mo", saved], check=True)


def test_other_peoples_files_stay_valid(office, tmp_path, shared):
    checked = 0
    for path in sorted((shared / "formats").rglob("*.*xl*f")):
        content = path.read_bytes()
        answer = office.owner.post(f"/api/v1/documents?name=a{path.suffix}", data=content)
        if answer.status_code == 201 and answer.json["size"] < 10:
            document = Open(office.owner, answer.json["id"])
            edit_all(document, "confirmed")
            saved = document.download(tmp_path)
            assert {unit.status for unit in open_document(saved).units} <= {
                Status.CONFIRMED,
                Status.LOCKED,
            }, path
            for schema in schemas(shared / "formats/schemas"):
                if schema.validate(etree.fromstring(content)):
                    assert schema.validate(etree.parse(saved)), (path, schema.error_log)
                    checked += 1
    assert checked > 10


@pytest.mark.parametrize("notes", [True, False])
def test_untouched_suggestions_are_not_learned_and_the_bill_knows_the_starts(office, tmp_path, tashih, notes):
    document = office.upload(xliff("The house is small.", "It rained."))
    office.work()
    document.put(1, "Das Haus ist winzig.")
    saved = document.download(tmp_path, notes=notes)
    assert (saved.name, b"tashih" in saved.read_bytes()) == ("paper.de.xlf", notes)
    assert [unit.status for unit in open_document(saved).units] == [Status.CONFIRMED, Status.DRAFT]
    [result] = learn_files(office.workspace, [saved])
    assert result.skipped == {"known": 1, "untouched": 1}
    assert str(result.stored.hand_back.segments[0].start.target) == "Das Haus ist klein."


@pytest.mark.parametrize("first_units", [500, 1])
def test_work_done_elsewhere_is_kept_and_measured_from_what_translate_wrote(office, monkeypatch, first_units):
    monkeypatch.setattr(uploads, "FIRST_UNITS", first_units)
    foreign = '<source>Good morning</source><target state-qualifier="mt-suggestion">Gut Morgen</target>'
    file = open_document(as_path("paper.xlf", xliff("The house is small.", "1.", foreign).encode()))
    delivered = []
    translate_document(
        office.workspace, office.models, FileJob(file, "paper.xlf", EN_DE, notes=False), delivered.append
    )
    half_edited = delivered[0].replace(b"ist klein", b"ist winzig")
    kept, redone = office.upload(half_edited), office.upload(half_edited, replace="mt")
    office.work()
    assert kept.texts() == [("edited", "Das Haus ist winzig."), ("suggested", "1."), ("draft", "Gut Morgen")]
    assert redone.texts() == [*kept.texts()[:2], ("suggested", "Guten Morgen")]
    assert kept.rows(1)[0]["start"]["target"] == ["Das Haus ist klein."]


def test_one_state_for_several_segments_is_that_of_the_least_finished(office, tmp_path):
    marks = '<mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2">Two.</mrk>'
    document = office.upload(xliff(f"<source>One. Two.</source><seg-source>{marks}</seg-source>"))
    document.put(1, "Eins.", "reviewed")
    assert b'state="needs-review-translation"' in document.download(tmp_path).read_bytes()
    document.put(2, "Zwei.")
    assert b'state="translated"' in document.download(tmp_path).read_bytes()


def test_text_manuscripts_and_packages_come_back_in_their_own_format(office, tmp_path):
    def edited(name, content, *target):
        document = office.upload(content, name, pair=None if name.endswith("z") else "en-de")
        document.put(1, list(target) or reworded(document.rows(1)[0]))
        return document.download(tmp_path)

    bold = ["Ein ", {"tag": "<g0>"}, "Wort", {"tag": "</g0>"}, "."]
    assert edited("a.txt", b"\r\nOne.\r\nTwo.\r\n", "Eins.").read_bytes() == b"\r\nEins.\r\nTwo.\r\n"
    assert edited("a.md", b"# A **word**.\n", *bold).read_text() == "# Ein **Wort**.\n"
    word = word_file(p(r("A long "), r("word", "<w:b/>"), r(".")))
    assert texts(edited("a.docx", word, *bold).read_bytes()) == ["Ein Wort."]
    package = zipped(
        {"document.mqxliff": (STATES[0].parent / "mt.mqxliff").read_bytes(), "skeleton.xml": b"<a/>"}
    )
    saved = edited("a.mqxlz", package)
    assert (saved.name, open_document(saved).units[0].status) == ("a.mqxlz", Status.CONFIRMED)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.po", "".join(f'#: a.c\nmsgid ""\n"{n}"\nmsgstr ""\n\n' for n in range(9)).encode()),
        ("a.md", b"See [this][a].\n\n" * 9 + b"[a]: b\n"),
        ("a.docx", word_file(p(r("One. Two.")) * 9)),
        ("a.txt", b"One.\n" * 9),
    ],
    ids=["po", "md", "docx", "txt"],
)
def test_a_files_beginning_is_read_as_in_the_whole(name, content):
    beginning, whole = (open_document(as_path(name, content), EN_DE, most).units for most in (3, None))
    assert 3 <= len(beginning) < len(whole)
    assert beginning == whole[: len(beginning)]
