"""A few rounds of `python -m benchmarks.faults`, at the steps that matter most. A round checks itself."""

from contextlib import closing
from functools import partial
from random import Random

import pytest

from benchmarks.faults import troubles
from benchmarks.faults.copying import BackingUp, Restoring
from benchmarks.faults.editing import Editing
from benchmarks.faults.forgetting import ForgettingAnImport
from benchmarks.faults.importing import Learning, Uploading
from benchmarks.faults.migrating import From0004
from benchmarks.faults.promoting import Promoting
from benchmarks.faults.rounds import Stage

pytest_plugins = ["tests.databases", "tests.disks"]


def play(scene, folder, postgres, trouble, *shares):
    """Each share says how far through the operation's changes the trouble comes."""
    with closing(Stage(scene, folder, postgres)) as stage:
        steps = [stage.decisive[int(share * len(stage.decisive))] for share in shares]
        rounds = [stage.play(trouble, step, Random(0)) for step in steps]
    assert all(one.struck for one in rounds)
    return rounds


@pytest.mark.parametrize(
    ("scene", "on_postgresql", "shares"),
    [
        (Editing, False, (0.3, 0.6)),
        (Editing, True, (0.5,)),
        (Learning, True, (0.5,)),
        (From0004, False, (0,)),
        (Promoting, False, (0.5,)),
        (ForgettingAnImport, False, (0.2,)),
        (BackingUp, False, (0.5,)),
        (Restoring, False, (0.8,)),
    ],
)
def test_a_kill_loses_nothing_and_leaves_nothing(request, tmp_path, scene, on_postgresql, shares):
    postgres = request.getfixturevalue("postgresql") if on_postgresql else None
    assert not any(one.went_through for one in play(scene, tmp_path, postgres, troubles.kill, *shares))


def test_a_server_goes_on_after_postgresql_has_crashed(tmp_path, postgresql):
    play(Editing, tmp_path, postgresql, partial(troubles.restart, postgresql, "immediate"), 0.5)


def test_a_restart_of_postgresql_does_not_cost_a_job_its_work(tmp_path, postgresql):
    [one] = play(Promoting, tmp_path, postgresql, partial(troubles.restart, postgresql, "fast"), 0.5)
    assert one.outcome == "promoted"


@pytest.mark.parametrize("scene", [Editing, Uploading])
def test_a_server_refuses_on_a_full_disk_and_goes_on_once_there_is_room(small_disk, scene):
    play(scene, small_disk, None, partial(troubles.full, small_disk), 0)
