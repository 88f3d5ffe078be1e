import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from nmt.engine import turns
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
    for scheduler in schedulers:
        scheduler.close()


def test_requests_that_arrive_together_share_a_batch(start, task):
    device, scheduler = start(held="awaited")
    first = scheduler.run([task])
    assert device.reached.wait(60)
    others = [scheduler.run([task]) for _ in range(5)]
    device.release.set()
    assert len({best.tokens for results in [first, *others] for _, best in results}) == 1
    assert {size for _, size in device.steps} == {1, 5}


def test_a_document_stands_still_while_a_single_segment_runs(start, task, monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_PAUSE_SECONDS", 60)
    device, scheduler = start(held="bulk")
    with ThreadPoolExecutor() as pool:
        document = pool.submit(lambda: dict(scheduler.run([task] * 20)))
        assert device.reached.wait(60)
        single = scheduler.run([task])
        device.release.set()
        ((_, best),) = single
        assert document.result() == dict.fromkeys(range(20), best)
    lanes = [lane for lane, _ in device.steps]
    assert lanes[1 : 1 + lanes.count("awaited")] == ["awaited"] * lanes.count("awaited")


@pytest.mark.parametrize(("urgent", "lane"), [(True, "awaited"), (False, "ahead")])
def test_a_document_gives_way_to_a_segment_of_another_model(start, task, monkeypatch, urgent, lane):
    monkeypatch.setattr(turns, "LONGEST_PAUSE_SECONDS", 60)
    (busy, for_document), (other, for_segment) = start(held="bulk"), start(held=lane)
    other.steps = busy.steps
    with ThreadPoolExecutor() as pool:
        document = pool.submit(lambda: dict(for_document.run([task] * 20)))
        assert busy.reached.wait(60)
        single = for_segment.run([task], urgent)
        assert other.reached.wait(60)
        busy.release.set()
        other.release.set()
        ((_, best),) = single
        assert document.result() == dict.fromkeys(range(20), best)
    lanes = [name for name, _ in busy.steps]
    assert lanes[1 : 1 + lanes.count(lane)] == [lane] * lanes.count(lane)


def test_a_second_core_takes_a_second_segment_at_once(start, task, monkeypatch):
    monkeypatch.setattr(Watched, "workers", 2)
    device, scheduler = start(held="awaited")
    results = []
    for _ in range(2):
        device.reached.clear()
        results.append(scheduler.run([task]))
        assert device.reached.wait(60)
    device.release.set()
    assert len({best.tokens for found in results for _, best in found}) == 1


def test_steady_traffic_does_not_starve_a_prefetch(start, task, monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_PAUSE_SECONDS", 0.001)
    _, scheduler = start()
    with scheduler.urgently():
        ((_, best),) = scheduler.run([task], urgent=False)
    assert best.tokens[-1] == task.end


def test_closing_answers_those_who_wait(start, task):
    _, scheduler = start()
    with scheduler.urgently():
        waiting = [scheduler.run([task], urgent=False) for _ in range(3)]
        scheduler.close()
    for results in waiting:
        with pytest.raises(EngineBusy):
            list(results)


@pytest.mark.parametrize("count", [1, 20])
def test_a_failure_reaches_its_caller_and_stops_nothing_else(start, task, count):
    device, scheduler = start()
    device.failure = MemoryError()
    with pytest.raises(MemoryError):
        list(scheduler.run([task] * count))
    device.failure = None
    assert len(list(scheduler.run([task] * count))) == count
