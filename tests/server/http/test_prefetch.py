from uuid import uuid4

import pytest

from lang.codes import Pair
from lang.terms import Term
from nmt.engine.scheduler import Scheduler
from server.models import Models
from tests.memory_helpers import dump
from tmx.segment import Segment
from tmx.store.forgetting import forget_sources
from tmx.store.glossaries.terms import add_terms
from tmx.store.memories import Memory, create_memory

PAIR = Pair("en", "de")
EDIT = {
    "source": "The questionnaire was sent to all teachers.",
    "mt": "Der Fragebogen wurde an alle Lehrer geschickt.",
    "target": "Der Erhebungsbogen wurde an alle Lehrer geschickt.",
}
HELD = {
    "The questionnaire was sent to all parents.": "Er ging an alle Eltern.",
    "We thank everyone who returned our <b0>questionnaire</b0>.": "Danke für den <b0>Fragebogen</b0>.",
    "It rains.": "Es regnet.",
}


@pytest.fixture
def stamp(post, services):
    create_memory(services.workspace.store, PAIR, "archive")
    create_memory(services.workspace.store, PAIR, "client", ["archive"])
    return post("translate", memory="client", segments=[])["stamp"]


@pytest.fixture
def check(post):
    def ask(stamp, **fields):
        held = [{"text": text, "suggestion": suggested, "stamp": stamp} for text, suggested in HELD.items()]
        return post("stale", memory="client", segments=held, **fields)

    return ask


@pytest.mark.parametrize(("memory", "counts"), [("client", True), ("archive", True), ("default", False)])
def test_an_edit_counts_once_in_the_memory_or_a_reference(post, check, stamp, memory, counts):
    assert check(stamp) == {"stamp": stamp, "stale": [False] * 3}
    post("post-edits", memory=memory, edits=[{"id": str(uuid4()), **EDIT}])
    verdicts = check(stamp)
    assert verdicts["stale"] == [counts, counts, False]
    assert check(verdicts["stamp"])["stale"] == [False] * 3


def test_an_unsent_edit_counts_and_is_not_stored(check, stamp, services):
    assert check(stamp, unsent=[EDIT])["stale"] == [True, True, False]
    assert not dump(services.workspace)["entries"]


def test_all_is_stale_after_forgetting(post, check, stamp, services):
    post("post-edits", memory="archive", edits=[{"id": str(uuid4()), **EDIT}])
    stamp = check(stamp)["stamp"]
    forget_sources(services.workspace.store, Memory(PAIR, "archive"), [Segment.parse(EDIT["source"])])
    assert all(check(stamp)["stale"])


def test_all_is_stale_under_another_model_memory_or_stamp(post, check, stamp, monkeypatch):
    others = [
        post("translate", segments=[], **desk)["stamp"] for desk in ({"plain": True}, {"memory": "archive"})
    ]
    for other in *others, "", "x-" + "9" * 900, stamp[:-1] + "5":
        assert all(check(other)["stale"])
    monkeypatch.setattr(Models, "name", lambda *_: "another")
    assert all(check(stamp)["stale"])


def test_plain_reads_no_memory_and_neither_it_nor_a_completion_is_recorded(post, stamp, services):
    post("post-edits", memory="client", edits=[{"id": str(uuid4()), **EDIT}])
    while not post("prepare", plain=True)["ready"]:
        pass
    source = {"text": EDIT["source"]}
    assert "Erhebungsbogen" not in str(post("translate", plain=True, memory="client", segments=[source]))
    post("translate", memory="client", segments=[{**source, "prefix": "Der "}])
    assert not dump(services.workspace)["suggestions"]
    post("translate", memory="client", prefetch=True, segments=[source])
    assert len(dump(services.workspace)["suggestions"]) == 1


def test_all_is_stale_after_a_change_of_glossary(check, stamp, services):
    add_terms(
        services.workspace.store, Memory(PAIR, "archive"), [(Term("rain", "Niederschlag"), "terms.csv")]
    )
    assert all(check(stamp)["stale"])


def test_only_a_prefetch_takes_the_lane_that_gives_way(post, services, monkeypatch):
    services.models.engine(PAIR)
    lanes, run = [], Scheduler.run

    def watched(scheduler, tasks, urgent=None):
        lanes.extend(urgent for _ in tasks)
        return run(scheduler, tasks, urgent)

    monkeypatch.setattr(Scheduler, "run", watched)
    for prefetch in (True, False):
        post("translate", plain=True, prefetch=prefetch, segments=[{"text": "It rains."}])
    assert lanes == [False, True]
