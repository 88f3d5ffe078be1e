"""Sharing one model among callers: short requests at once, documents in the time that is left."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar, cast

from nmt.engine.network import Device, Network
from nmt.engine.reading import Reading, read
from nmt.engine.search import Hypothesis, SearchSettings, Task
from nmt.engine.stepping import search
from nmt.engine.turns import TURNS, Place, Rank
from nmt.errors import EngineBusy

SHORT_REQUEST_TOKENS = 256
_SEGMENT_SENTENCES, _SEGMENT_EXAMPLES = 4, 40
"""Work that is not urgent and no larger than this is taken for a prefetch, and goes before documents."""
_USUAL_SENTENCE_TOKENS = 20
_READ_AT_ONCE = 96
"""Reading cannot pause between tokens, and holds logits for all of them, so its batches are small."""

T = TypeVar("T")
Work = Callable[..., Iterator[tuple[int, T]]]
"""Takes a batch of tasks and `pause`."""
Lanes = dict[Rank, ThreadPoolExecutor]


def is_short(tasks: Sequence[Task]) -> bool:
    return sum(map(_size, tasks)) <= SHORT_REQUEST_TOKENS


class Scheduler:
    """Short requests wait for a free core, and all that have gathered by then share a batch. Documents are
    sorted by length and go to one thread a core. Results come with their task's index, in any order."""

    def __init__(self, device: Device, settings: SearchSettings) -> None:
        self._device, self._settings, self.workers = device, settings, device.workers
        self._batch_tokens = int(device.batch_tokens * settings.batch_scale)
        # Work keeps its thread while it pauses, so each rank has threads of its own.
        self._searching, self._reading = (
            {rank: ThreadPoolExecutor(device.workers, f"{rank.name.lower()}_{work}") for rank in Rank}
            for work in ("search", "reading")
        )
        self._waiting: dict[Rank, deque[tuple[Task, Future[Hypothesis]]]] = {
            Rank.AWAITED: deque(),
            Rank.AHEAD: deque(),
        }
        self._lock = threading.Lock()
        self._closed = False

    def run(self, tasks: Sequence[Task], urgent: bool | None = None) -> Iterator[tuple[int, Hypothesis]]:
        """Unless it is said, a few short tasks are urgent."""
        if not tasks:
            return iter(())
        if is_short(tasks) if urgent is None else urgent:
            return self._run_short(tasks, Rank.AWAITED)
        if len(tasks) <= _SEGMENT_SENTENCES:
            return self._run_short(tasks, Rank.AHEAD)
        work = partial(search, self._device.thrifty(), settings=self._settings)
        return self._spread(self._searching, Rank.BULK, work, tasks, self._batch_tokens)

    def read(self, tasks: Sequence[Task], urgent: bool) -> Iterator[tuple[int, Reading]]:
        if not tasks:
            return
        work = partial(read, self._device.thrifty())
        rank = Rank.AWAITED if urgent else Rank.AHEAD if len(tasks) <= _SEGMENT_EXAMPLES else Rank.BULK
        with self.urgently() if urgent else nullcontext():
            yield from self._spread(self._reading, rank, work, tasks, _READ_AT_ONCE)

    def urgently(self) -> AbstractContextManager[None]:
        return TURNS.urgently()

    def close(self) -> None:
        """Work in progress stops at its next step."""
        self._closed = True
        for lane in *self._searching.values(), *self._reading.values():
            lane.shutdown()

    def _run_short(self, tasks: Sequence[Task], rank: Rank) -> Iterator[tuple[int, Hypothesis]]:
        futures: list[Future[Hypothesis]] = [Future() for _ in tasks]
        with self._lock:
            self._stop_if_closed()
            self._waiting[rank].extend(zip(tasks, futures, strict=True))
            serving = self._searching[rank].submit(self._serve_waiting, Place(rank), futures)
        if rank is Rank.AWAITED:
            TURNS.count_awaited(1)
            serving.add_done_callback(lambda _: TURNS.count_awaited(-1))
        return enumerate(future.result() for future in futures)

    def _serve_waiting(self, place: Place, own: list[Future[Hypothesis]]) -> None:
        """Until its own tasks have been begun, by this thread or another."""
        network = cast(Network, _Fitting(self._device)) if place.rank is Rank.AWAITED else None
        while not (own[-1].running() or own[-1].done()):
            with self._standing(place) as pause:
                with suppress(EngineBusy):  # The search raises it again, for those who wait.
                    pause()
                tasks, futures = self._next_batch(place.rank)
                try:
                    found = search(network or self._device.thrifty(), tasks, self._settings, pause)
                    for index, best in found if tasks else ():
                        futures[index].set_result(best)
                except Exception as error:
                    for future in futures:
                        if not future.done():
                            future.set_exception(error)

    def _next_batch(self, rank: Rank) -> tuple[list[Task], list[Future[Hypothesis]]]:
        with self._lock:
            waiting = self._waiting[rank]
            count = _batch_length([task for task, _ in waiting], self._batch_tokens)
            batch = [waiting.popleft() for _ in range(count)]
            for _, future in batch:
                future.set_running_or_notify_cancel()
        return [task for task, _ in batch], [future for _, future in batch]

    def _spread(
        self, lanes: Lanes, rank: Rank, work: Work[T], tasks: Sequence[Task], batch_tokens: int
    ) -> Iterator[tuple[int, T]]:
        first = Place(rank)

        def do(batch: list[int]) -> list[tuple[int, T]]:
            # Each batch of a document goes to the end of the line.
            with self._standing(Place(rank) if rank is Rank.BULK else first) as pause:
                found = work([tasks[index] for index in batch], pause=pause)
                return [(batch[index], result) for index, result in found]

        jobs = (lanes[rank].submit(do, batch) for batch in _batches(tasks, batch_tokens, self.workers))
        try:
            # Only a few batches are queued at a time, so that documents take turns.
            running = set(islice(jobs, self.workers))
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                running.update(islice(jobs, len(done)))
                for job in done:
                    yield from job.result()
        except RuntimeError:
            self._stop_if_closed()
            raise

    def _standing(self, place: Place) -> AbstractContextManager[Callable[[], None]]:
        return TURNS.standing(place, self.workers, self._stop_if_closed)

    def _stop_if_closed(self) -> None:
        if self._closed:
            raise EngineBusy("the engine is shutting down")


class _Fitting:
    """The network that suits each step. Threads that share one step wait for each other if a core is busy."""

    def __init__(self, device: Device) -> None:
        self._device = device

    def __getattr__(self, name: str) -> Any:
        return getattr(self._device.quick() if TURNS.is_alone else self._device.thrifty(), name)


def _batches(tasks: Sequence[Task], batch_tokens: int, workers: int) -> Iterator[list[int]]:
    order = sorted(range(len(tasks)), key=lambda index: -_size(tasks[index]))
    most = min(batch_tokens // _USUAL_SENTENCE_TOKENS, -(-len(tasks) // workers))
    start = 0
    while start < len(order):
        count = _batch_length([tasks[index] for index in order[start : start + most]], batch_tokens)
        yield order[start : start + count]
        start += count


def _batch_length(tasks: Sequence[Task], batch_tokens: int) -> int:
    """How many of the first tasks fit in one batch when all are padded to the longest."""
    longest = 0
    for count, task in enumerate(tasks):
        longest = max(longest, _size(task))
        if count and (count + 1) * longest > batch_tokens:
            return count
    return len(tasks)


def _size(task: Task) -> int:
    return max(len(task.source), len(task.forced))
