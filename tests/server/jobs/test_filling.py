"""Reading and filling in the background, with the real model. The post-edits are simulated."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from server.models import Models
from server.usecases.translation.request import Desk
from server.usecases.web_editor import suggestions, uploads
from tests.documents import written, xliff
from tmx.errors import StorageError

pytest_plugins = ["tests.databases", "tests.documents"]

SENT, THANKS = (
    "The questionnaire was sent to all teachers.",
    "We thank everyone who returned the questionnaire.",
)
CORRECTED = "Der Erhebungsbogen wurde an alle Lehrer geschickt."
NUMBERS = [f"{number}." for number in range(1, 13)]


@pytest.fixture
def translated(monkeypatch):
    """The places that have been sent to be translated, in order."""
    places, translate = [], Desk.translate

    def noting(desk, requests, **options):
        places.extend(int(request.place) for request in requests)
        return translate(desk, requests, **options)

    monkeypatch.setattr(Desk, "translate", noting)
    return places


@pytest.fixture
def short_beginning(monkeypatch):
    monkeypatch.setattr(uploads, "FIRST_UNITS", 3)


def test_a_confirmation_improves_only_the_untouched_segments_that_it_bears_on(each_office, translated):
    document = each_office.upload(xliff(SENT, THANKS, "It rained.", "The questionnaire was short."))
    each_office.work()
    first = document.rows()
    assert "Fragebogen" in written(first[1]["target"])
    assert document.ask("search", confidence_below=first[2]["confidence"] + 0.001)["positions"].count(3) == 1
    document.put(4, "Der Fragebogen war", "edited")
    document.put(1, CORRECTED)
    each_office.work()
    assert sorted(translated) == [1, 2, 2, 3, 4]
    assert "Erhebungsbogen" in document.texts()[1][1]
    assert document.texts()[3] == ("edited", "Der Fragebogen war")
    changed = document.client.get(f"{document.url}?since={first[0]['revision']}").json["changed"]
    assert sorted(changed) == [1, 2, 4]
    # Typing began before the better suggestion had reached the screen.
    assert document.put(2, "Danke", "edited", start=first[1]["start"])["start"] == first[1]["start"]


def test_the_open_segment_is_refreshed_at_once_and_typing_is_completed(office):
    document = office.upload(xliff(SENT, THANKS))
    office.work()
    document.put(1, CORRECTED)
    assert "Erhebungsbogen" in written(document.ask("segments/2/refresh")["target"])
    assert written(document.ask("segments/1/completion", target=["Der Erhe"])["rest"]) == CORRECTED[8:]
    [match] = document.client.get(f"/documents/{document.id}/segments/1/matches").json["matches"]
    assert (match["score"], match["target"]) == (100, [CORRECTED])


def test_text_typed_while_the_model_works_is_not_overwritten(each_office, monkeypatch):
    document, translate = each_office.upload(xliff("1.", "2.")), Desk.translate

    def typed_meanwhile(desk, requests, **options):
        document.put(1, "Erstens", "edited")
        return translate(desk, requests, **options)

    monkeypatch.setattr(Desk, "translate", typed_meanwhile)
    each_office.work()
    assert document.texts() == [("edited", "Erstens"), ("suggested", "2.")]


def test_two_servers_fill_each_segment_once_from_the_cursor_on(each_office, translated, monkeypatch):
    monkeypatch.setattr(suggestions, "_FAR_AT_ONCE", 2)
    document = each_office.upload(xliff(*NUMBERS))
    document.ask("attention", cursor=9, in_view=[5, 6])
    with ThreadPoolExecutor() as servers:
        list(
            servers.map(
                lambda filler: filler.fill(threading.Event()), [each_office.filler() for _ in range(2)]
            )
        )
    assert translated == [5, 6, 9, 10, 11, 12, 1, 2, 3, 4, 7, 8]


def test_the_rest_of_a_large_file_is_read_even_after_a_crash(each_office, short_beginning, monkeypatch):
    document = each_office.upload(xliff(*NUMBERS))
    assert (document.state["size"], document.state["reading"]) == (3, True)
    document.put(2, "Zweitens.")

    def crash(*_, **__):
        raise StorageError("the server has stopped")

    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(uploads, "note_on_document", crash)
        each_office.work()
    each_office.work()
    assert [text for _, text in document.texts()] == ["1.", "Zweitens.", *NUMBERS[2:]]
    assert not document.state["reading"]


def test_a_late_fault_and_too_many_segments_are_shown(office, short_beginning, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_UNITS", 13)
    faulty = office.upload(xliff(*NUMBERS).replace("<source>12.</source>", ""))
    long = office.upload(xliff(*NUMBERS, *NUMBERS))
    office.work()
    assert faulty.state["fault"] == "paper.xlf, line 12: <trans-unit> has no <source>"
    assert "limit of 13 segments" in long.client.post(f"{long.url}/download").json["message"]


def test_without_a_model_the_page_says_why_and_typing_goes_on(office, tmp_path):
    document = office.upload(xliff(SENT))
    with closing(Models(office.workspace.settings, str(tmp_path))) as models:
        office.filler(models).fill(threading.Event())
    assert document.state["notice"].startswith("No suggestions can be made")
    assert document.put(1, CORRECTED)["start"] is None
