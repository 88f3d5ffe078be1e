"""The real model, in processes that follow each other in one home."""

from contextlib import closing
from dataclasses import fields, replace

import numpy as np
import pytest

from lang.codes import Pair
from nmt.fusion.examples import Example, ReadExample
from server.models import Models
from server.readings import readings_folder
from server.usecases.forget import Forgetting, finish_interrupted
from server.usecases.post_edits import PostEdit, store_post_edits
from server.usecases.translation.suggest import SegmentRequest, recall, suggest
from server.usecases.translation.systems import system_of
from tmx.segment import Segment
from tmx.store.memories import DEFAULT, Memory

pytest_plugins = ["tests.databases"]

EN_DE = Pair("en", "de")
MEMORY = Memory(EN_DE, DEFAULT)
EDIT = Example(
    "The questionnaire was sent to all teachers.", "Der Erhebungsbogen wurde an alle Lehrer geschickt."
)
NEW = [SegmentRequest(Segment.parse("We thank everyone who returned the questionnaire."))]


@pytest.fixture
def process(sqlite, t5):
    store_post_edits(sqlite, EN_DE, None, [PostEdit("1", *EDIT)], *EN_DE)
    return lambda: closing(Models(sqlite.settings, t5.name))


def files_in(workspace):
    return [path for path in workspace.settings.home.glob("readings/**/*") if path.is_file()]


def test_a_later_process_takes_the_very_same_readings_from_disk(sqlite, process):
    examples = [EDIT, Example("%", "5 %")]
    with process() as models:
        system = system_of(sqlite, models, MEMORY)
        first = system.fusion.reader.read(examples, True, system.shelf)
    finish_interrupted(sqlite)
    with process() as models:
        system = system_of(sqlite, models, MEMORY)
        system.engine.scheduler.close()
        with pytest.raises(Exception, match="shutting down"):
            system.fusion.reader.read(examples, True, system.shelf._replace(tuning="another model"))
        second = system.fusion.reader.read(examples, True, system.shelf)
    for example in examples:
        for field in fields(ReadExample):
            old, new = (getattr(read[example], field.name) for read in (first, second))
            np.testing.assert_array_equal(old, new, strict=True)


def test_forgetting_erases_them_and_work_under_way_cannot_bring_them_back(sqlite, process):
    with process() as models, process() as others:
        system, slow = (system_of(sqlite, loaded, MEMORY) for loaded in (models, others))
        recalled = recall(sqlite, MEMORY, NEW)
        assert "Erhebungsbogen" in suggest(system, NEW, recalled)[0].suggestion.target.text
        assert files_in(sqlite)
        Forgetting(sqlite, MEMORY, [Segment.parse(EDIT.source)]).carry_out()
        assert readings_folder(sqlite.settings) != slow.readings
        assert "Erhebungsbogen" in suggest(slow, NEW, recalled)[0].suggestion.target.text
    assert not files_in(sqlite)


def test_none_are_kept_where_another_machine_could_forget(sqlite):
    assert readings_folder(replace(sqlite.settings, database_url="postgresql:///tashih")) is None
