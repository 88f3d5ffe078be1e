from contextlib import ExitStack

import pytest

from nmt.engine.turns import Rank
from server.admission import MOST_AT_ONCE, Admission, Overloaded


class Door:
    """An admission with a clock of its own, whose requests stay until they are let go."""

    def __init__(self):
        self.now, self.inside = 0, []
        self.admission = Admission(lambda: self.now)

    def enter(self, count=1, rank=Rank.AWAITED, model="base"):
        for _ in range(count):
            stay = ExitStack()
            stay.enter_context(self.admission.admitting(model, rank))
            self.inside.append(stay)

    def finish(self, count):
        for _ in range(count):
            self.inside.pop(0).close()

    def refusal(self, **request):
        with pytest.raises(Overloaded) as refused:
            self.enter(**request)
        return refused.value.seconds


@pytest.fixture
def door():
    return Door()


def test_a_burst_is_let_in_until_threads_run_short_and_the_awaited_longest(door):
    for rank in reversed(Rank):
        door.enter(MOST_AT_ONCE[rank] - len(door.inside), rank)
        assert door.refusal(rank=rank) == 2
    door.finish(1)
    door.enter()


def test_a_queue_is_judged_by_its_pace(door):
    door.enter(40)
    door.now = 6
    door.finish(10)
    # 30 wait, and 10 were answered in 5 seconds: 15 seconds, which is 10 too many.
    assert door.refusal() == door.refusal(rank=Rank.AHEAD) == door.refusal(rank=Rank.BULK) == 10
    door.finish(11)
    door.enter()


def test_a_burst_after_light_but_steady_work_is_let_in(door):
    door.enter()
    door.now = 60
    door.enter(60)


def test_a_prefetch_may_wait_longer(door):
    door.enter(40, Rank.AHEAD)
    door.now = 6
    door.finish(10)
    door.enter(11, Rank.AHEAD)
    door.refusal(rank=Rank.AHEAD)


def test_an_old_pace_does_not_count(door):
    door.enter(60)
    door.finish(40)
    door.now = 6
    assert door.refusal() == 30


def test_a_model_that_loads_for_minutes_keeps_a_few_waiting_and_stops_no_other(door):
    door.enter(5)
    door.now = 300
    door.enter(11)
    door.refusal()
    door.enter(30, model="another")


def test_stuck_prefetches_and_files_do_not_shut_out_a_translator(door):
    door.enter(16, Rank.BULK)
    door.enter(16, Rank.AHEAD)
    door.now = 60
    door.refusal(rank=Rank.AHEAD)
    door.enter(30)


def test_a_request_that_fails_gives_up_its_place(door):
    for _ in range(200):
        with pytest.raises(MemoryError), door.admission.admitting("base", Rank.AWAITED):
            raise MemoryError
