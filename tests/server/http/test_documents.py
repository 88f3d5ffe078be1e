"""Editing an uploaded document. The post-edits are simulated."""

from uuid import uuid4

import pytest
from sqlalchemy import select

from lang.codes import Pair
from tests.documents import written, xliff
from tests.visitors import user_with
from tmx.errors import StorageError
from tmx.store.accounts.rights import Right
from tmx.store.dashboard.tables import tally_cells
from tmx.store.dashboard.tally import catch_up
from tmx.store.log import all_entries
from tmx.store.memories import Memory
from tmx.store.totals import totals_by_work
from tmx.store.web_editor import changes

pytest_plugins = ["tests.databases", "tests.documents"]

MEMORY = Memory(Pair("en", "de"), "default")
OPEN, CLOSE = {"tag": "<g0>"}, {"tag": "</g0>"}


def draft(source, target, marks='state="needs-review-translation" state-qualifier="mt-suggestion"'):
    return f"<source>{source}</source><target {marks}>{target}</target>"


def entries(office):
    return list(all_entries(office.store, MEMORY))


def colleague(office, name, right=Right.WRITE):
    return office.client(user_with(office.store, name, {MEMORY: right}))


def test_a_confirmation_is_one_post_edit_however_often_it_is_sent(each_office):
    ayse = colleague(each_office, "ayşe")
    document = each_office.upload(xliff(draft("The house is small.", "Das Haus ist gering.")), by=ayse)
    document.put(1, "Das Haus ist", "edited", seconds=4)
    sent = {"id": str(uuid4()), "base": document.rows(1)[0]["version"], "seconds": 2.5}
    for _ in range(2):
        assert document.put(1, "Das Haus ist klein.", **sent)["state"] == "confirmed"
    document.put(1, "Etwas anderes.", status=409, **sent)
    document.put(1, "Das Haus ist klein.")
    [entry] = entries(each_office)
    assert (str(entry.start.target), entry.start.origin, entry.effort[:2]) == (
        "Das Haus ist gering.",
        "mt",
        (1, 5),
    )
    assert (entry.seconds, entry.author, entry.document, entry.place) == (6.5, "ayşe", "paper", "1")
    document.by(each_office.owner).put(1, "Das Haus ist winzig.")
    assert written(document.put(1, "Das Haus ist klein.", **sent)["target"]) == "Das Haus ist winzig."
    assert len(entries(each_office)) == 2


def test_a_segment_is_not_confirmed_unless_its_post_edit_is_stored(each_office, monkeypatch):
    def full_disk(*_):
        raise StorageError("the disk is full")

    document = each_office.upload(xliff("One.", "One."))
    monkeypatch.setattr(changes, "add_edits", full_disk)
    document.put(1, "Eins.", status=503)
    assert document.texts() == [("empty", ""), ("empty", "")]


def test_the_second_of_two_people_gets_the_first_ones_text(each_office):
    mine = each_office.upload(xliff("One."))
    mine.by(colleague(each_office, "deniz")).put(1, "Eins.", "edited")
    theirs = mine.put(1, "Einer.", base="", status=409)["detail"]["segment"]
    assert (theirs["target"], theirs["author"], entries(each_office)) == (["Eins."], "deniz", [])
    assert mine.put(1, "Einer.", base=theirs["version"])["state"] == "confirmed"


def test_a_segment_that_is_confirmed_again_counts_once_and_keeps_its_author(each_office):
    document = each_office.upload(xliff(draft("The house.", "Der Haus.")))
    ayse = document.by(colleague(each_office, "ayşe"))
    for text in ("Das Hais.", "Das Haus."):
        ayse.put(1, text, seconds=3)
        catch_up(each_office.store)
    assert document.put(1, "Das Haus.")["author"] == "ayşe"
    [(_, totals)] = totals_by_work(each_office.store, MEMORY)
    assert (totals.stored, totals.edits, totals.seconds) == (1, 1, 6)
    with each_office.store.reading() as connection:
        assert connection.scalars(select(tally_cells.c.stored)).all() == [1]


def test_only_a_reviewer_changes_what_the_memory_holds_as_reviewed(office):
    document = office.upload(xliff("The house."))
    document.put(1, "Das Hais.", "reviewed")
    assert "keeps its reviewed" in document.by(colleague(office, "ayşe")).put(1, "Ein Haus.")["notice"]
    assert document.put(1, "Das Haus.")["state"] == "reviewed"
    assert str(entries(office)[-1].target) == "Das Haus."


def test_a_reviser_is_measured_from_the_finished_text(office):
    document = office.upload(xliff(draft("The house.", "Der Haus.")))
    translator = document.by(colleague(office, "ayşe"))
    translator.put(1, "Das Haus.")
    translator.put(1, "Das Haus.", "reviewed", status=403)
    assert translator.rows(1)[0]["start"]["origin"] == "mt"
    document.put(1, "Das Ge", "edited")
    assert document.put(1, "Das Gebäude.", "reviewed")["state"] == "reviewed"
    last = entries(office)[-1]
    assert (str(last.start.target), last.start.origin, last.reviewed) == ("Das Haus.", "human", True)


def test_repetitions_are_filled_with_their_own_tags_but_never_over_a_persons_text(each_office):
    source = 'See <g id="1">this</g>.'
    units = [draft(source, "Schau."), f'<x id="5"/>{source}', source, draft(source, "Schau."), source]
    others = [draft(source, "Guck."), draft(source, "Schau.", ""), "See this."]
    document = each_office.upload(xliff(*units, *others))
    document.put(5, "Meins", "edited")
    document.put(1, ["Siehe ", OPEN, "dies", CLOSE, "."])
    assert document.texts()[1:] == [
        ("empty", ""),
        *[("repeated", "Siehe <g0>dies</g0>.")] * 2,
        ("edited", "Meins"),
        ("draft", "Guck."),
        ("draft", "Schau."),
        ("repeated", "Siehe dies."),
    ]


@pytest.mark.parametrize(
    ("target", "cause"),
    [([OPEN, "a"], "missing: </g0>"), ([CLOSE, "a", OPEN], "closes before"), ([OPEN, " ", CLOSE], "no text")],
)
def test_a_faulty_text_can_be_saved_but_not_confirmed(office, target, cause):
    document = office.upload(xliff('See <g id="1">this</g>.'))
    assert cause in document.put(1, target, status=422)["message"]
    assert document.put(1, target, "edited")["state"] == "edited"


def test_locked_segments_and_readers_change_nothing(office):
    document = office.upload(xliff("One.", "Two.").replace('id="2"', 'id="2" translate="no"'))
    assert "locked" in document.put(2, "Zwei.", status=422)["message"]
    reader = document.by(colleague(office, "okur", Right.READ))
    reader.put(1, "Eins.", "edited", status=403)
    assert reader.texts() == [("empty", ""), ("locked", "")]
    assert "Read only" in reader.client.get(f"/documents/{document.id}").text
    office.upload(xliff("One."), by=reader.client, status=403)


def test_filters_terms_and_the_live_check(each_office):
    units = [
        draft(
            '<x id="1"/>IŞIK <g id="2">ölçeği</g> 12 maddedir.',
            '<x id="1"/>The <g id="2">scale</g> has items.',
        ),
        draft("İlk bulgu.", "The first finding."),
        "Son bulgu.",
    ]
    document = each_office.upload(xliff(*units, languages=("tr", "en")))
    assert document.ask("search", text="ışık ÖLÇEĞİ")["positions"] == [1]
    assert document.ask("search", text="FIRST")["positions"] == [2]
    assert document.ask("search", text="bulgu", states=["empty"])["positions"] == [3]
    assert document.ask("search", warnings=True)["positions"] == [1]
    terms = [{"source": "ölçek", "target": "inventory"}, {"source": "ilk", "target": "initial"}]
    document.client.post("/api/v1/terms", json={"source_lang": "tr", "target_lang": "en", "terms": terms})
    assert [term["span"] for term in document.rows(1)[0]["terms"]] == [[7, 13]]
    assert document.ask("search", warnings=True)["positions"] == [1, 2]
    assert document.ask("search", warnings=True, text="bulgu")["positions"] == [2]
    checked = document.ask("segments/2/check", target=["The initial finding."], start=["The first finding."])
    assert checked == {"ter": 25, "warnings": []}
    assert (
        "The term 'inventory' is missing."
        in document.ask("segments/1/check", target=["12 items."])["warnings"]
    )
    document.put(2, "The initial finding.")
    assert document.ask("search", warnings=True)["positions"] == [1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlf", "<xliff><file>", "a.xlf, line 1: unreadable XML"),
        ("C:\\work\\a.pdf", "%PDF", "a.pdf: unknown format"),
        ("a.txt", "One.", "a.txt does not name its languages"),
        ("a.xlf", xliff(), "a.xlf: has no text"),
        ("a.docx", "PK", "a.docx: not a Word document"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(office, name, content, cause):
    assert office.upload(content, name, status=422).startswith(cause)
    assert office.owner.get("/api/v1/documents").json == {"documents": []}
