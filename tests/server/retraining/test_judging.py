import pytest

from nmt.metrics.ter import TerCounts
from nmt.training.general_text import GeneralText, Sentence
from server.retraining.hindsight import as_it_stood
from server.retraining.judging import Trial, judge
from server.retraining.material import take_stock
from tests.memory_helpers import DEFAULT, PAIR, send
from tmx.store.memories import configure_memory, create_memory
from tmx.store.retraining.versions import Learned

pytest_plugins = ["tests.databases"]

BY_BASE = ["The house is small.", "It rained all day."]
GENERAL = GeneralText([Sentence("Ev küçük."), Sentence("Bütün gün yağdı.")], [])


def trial(loss, edits):
    return Trial([TerCounts(count, 10) for count in edits * 15], [loss] * 30, [10] * 30)


@pytest.mark.parametrize(
    ("new", "by_new", "objection"),
    [
        (trial(9, [2, 2]), BY_BASE, None),
        # Post-edits favour the model that was shown, so a TER that is worse only by chance is no objection.
        (trial(9, [0, 5]), BY_BASE, None),
        (trial(10, [0, 0]), BY_BASE, "loss"),
        (trial(9, [3, 3]), BY_BASE, "TER"),
        (trial(9, [0, 0]), ["The cell is small.", "The sheet rained."], "general text"),
    ],
)
def test_the_verdict(new, by_new, objection):
    objections = judge(trial(10, [2, 2]), new, GENERAL, BY_BASE, by_new).objections
    assert [objection in text for text in objections] == ([True] if objection else [])


@pytest.mark.parametrize(
    ("by_new", "passes"), [(["The home is tiny.", "All day it poured."], True), (["x", "y"], False)]
)
def test_other_wording_passes_if_it_is_as_near_to_a_translation(by_new, passes):
    general = GENERAL._replace(counterparts=["The home is little.", "All day long it poured."])
    assert judge(trial(10, [2, 2]), trial(9, [2, 2]), GENERAL, BY_BASE, by_new).objections
    assert (not judge(trial(10, [2, 2]), trial(9, [2, 2]), general, BY_BASE, by_new).objections) == passes


def test_a_held_out_segment_meets_earlier_entries_and_references_but_not_itself_or_later_ones(
    sqlite, tmp_path
):
    create_memory(sqlite.store, PAIR, "archive")
    send(sqlite, "Ölçek 0 kez uygulandı.", "archived", memory="archive")
    configure_memory(sqlite.store, DEFAULT, ["archive"])
    for times in range(1, 6):
        send(sqlite, f"Ölçek {times} kez uygulandı.", f"number {times}", memory="default")
    stock = take_stock(sqlite.store, DEFAULT, Learned())
    cases = as_it_stood(sqlite, DEFAULT, stock, [stock.new[3], stock.new[1]], tmp_path).values()
    assert [(case.recalled.exact, {str(m.target) for m in case.recalled.matches}) for case in cases] == [
        (None, {"archived", "number 1"}),
        (None, {"archived", "number 1", "number 2", "number 3"}),
    ]


def test_only_current_translations_that_are_still_to_be_learned_are_new(each_database):
    for source, target in ("Bir.", "One."), ("İki.", "Too."), ("12", "12"), ("Üç.", "Three."):
        send(each_database, source, target)
    one, two, _ = take_stock(each_database.store, DEFAULT, Learned()).new
    send(each_database, "İki.", "Two.")
    stock = take_stock(each_database.store, DEFAULT, Learned({one.id, two.id}))
    assert [str(pair.target) for pair in stock.new] == ["Three.", "Two."]
    assert stock.learned == [one, two] and two.id not in stock.worth_rehearsing
