import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from nmt.engine import scheduler as scheduling
from nmt.engine.scheduler import Scheduler
from nmt.engine.search import SearchSettings
from nmt.errors import EngineBusy


class Watched:
    """The real network, noting the lane and batch size of each step. A test can hold a lane's steps."""

    workers, batch_tokens = 1, 160

    def __init__(self, network, held):
        self.network, self.held, self.steps, self.failure = network, held, [], None
        self.reached, self.release = threading.Event(), threading.Event()

    def __getattr__(self, name):
        return getattr(self.network, name)

    def quick(self):
        return self

    thrifty = quick

    def decode(self, rows, *others):
        lane = threading.current_thread().name.partition("_")[0]
        self.steps.append((lane, len(rows.positions)))
        if lane == self.held:
            self.reached.set()
            assert self.release.wait(60)
        if self.failure:
            raise self.failure
        return self.network.decode(rows, *others)


@pytest.fixture
def task(english_german):
    dialect = english_german.dialect
    return dialect.translating(dialect.source.encode("The house by the river is very small.").ids)


@pytest.fixture
def start(t5):
    schedulers = []

    def start(held=None):
        device = Watched(t5.device.thrifty(), held)
        schedulers.append(Scheduler(device, SearchSettings()))
        return device, schedulers[-1]

    yield start
    schedulers[0].close()


def test_requests_that_arrive_together_share_a_batch(start, task):
    device, scheduler = start(held="short")
    first = scheduler.run([task])
    assert device.reached.wait(60)
    others = [scheduler.run([task]) for _ in range(5)]
    device.release.set()
    assert len({best.tokens for results in [first, *others] for _, best in results}) == 1
    assert {size for _, size in device.steps} == {1, 5}


def test_a_document_stands_still_while_a_single_segment_runs(start, task, monkeypatch):
    monkeypatch.setattr(scheduling, "_LONGEST_PAUSE_SECONDS", 60)
    device, scheduler = start(held="document")
    with ThreadPoolExecutor() as pool:
        document = pool.submit(lambda: dict(scheduler.run([task] * 20)))
        assert device.reached.wait(60)
        single = scheduler.run([task])
        device.release.set()
        ((_, best),) = single
        assert document.result() == dict.fromkeys(range(20), best)
    lanes = [lane for lane, _ in device.steps]
    assert lanes[1 : 1 + lanes.count("short")] == ["short"] * lanes.count("short")


def test_a_full_queue_refuses_more(start, task, monkeypatch):
    monkeypatch.setattr(scheduling, "MAX_WAITING_SENTENCES", 2)
    device, scheduler = start(held="short")
    scheduler.run([task])
    assert device.reached.wait(60)
    scheduler.run([task, task])
    with closing(scheduler), pytest.raises(EngineBusy):
        try:
            scheduler.run([task])
        finally:
            device.release.set()


@pytest.mark.parametrize("count", [1, 20])
def test_a_failure_reaches_its_caller_and_stops_nothing_else(start, task, count):
    device, scheduler = start()
    device.failure = MemoryError()
    with pytest.raises(MemoryError):
        list(scheduler.run([task] * count))
    device.failure = None
    assert len(list(scheduler.run([task] * count))) == count
