"""Sharing one model among callers: short requests at once, documents in the time that is left."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TypeVar

from nmt.engine.network import Device
from nmt.engine.reading import Reading, read
from nmt.engine.search import Hypothesis, SearchSettings, Task, search
from nmt.errors import EngineBusy

SHORT_REQUEST_TOKENS = 256
MAX_WAITING_SENTENCES = 256
MAX_DOCUMENTS = 16
_USUAL_SENTENCE_TOKENS = 20
_READ_AT_ONCE = 96
"""Reading cannot pause between tokens, and holds logits for all of them, so its batches are small."""
_LONGEST_PAUSE_SECONDS = 0.5
"""A document still takes a step this often, so that steady traffic cannot starve it."""

T = TypeVar("T")


def is_short(tasks: Sequence[Task]) -> bool:
    return sum(map(_size, tasks)) <= SHORT_REQUEST_TOKENS


class Scheduler:
    """Short requests go to one thread, which takes all that are waiting as a batch and has several cores.
    Documents are sorted by length and go to one thread a core; those stop between two steps of the search
    while a short request runs. Results come with their task's index, in any order."""

    def __init__(self, device: Device, settings: SearchSettings) -> None:
        self._device, self._settings, self.workers = device, settings, device.workers
        self._batch_tokens = int(device.batch_tokens * settings.batch_scale)
        self._short_lane = ThreadPoolExecutor(1, "short")
        self._reading_lane = ThreadPoolExecutor(device.workers, "reading")
        self._document_lane = ThreadPoolExecutor(device.workers, "document")
        self._documents = threading.BoundedSemaphore(MAX_DOCUMENTS)
        self._waiting: deque[tuple[Task, Future[Hypothesis]]] = deque()
        self._lock = threading.Condition()
        self._urgent = 0
        """How many things are under way that a translator is waiting for."""
        self._closed = False

    def run(self, tasks: Sequence[Task], urgent: bool | None = None) -> Iterator[tuple[int, Hypothesis]]:
        """Unless it is said, a few short tasks are urgent."""
        if not tasks:
            return iter(())
        if is_short(tasks) if urgent is None else urgent:
            return self._run_short(tasks)
        work = partial(search, self._device.thrifty(), settings=self._settings, pause=self._give_way)
        return self._as_document(work, tasks, self._batch_tokens)

    def read(self, tasks: Sequence[Task], urgent: bool) -> Iterator[tuple[int, Reading]]:
        if not tasks:
            return
        work = partial(read, self._device.thrifty(), pause=self._stop_if_closed if urgent else self._give_way)
        if urgent:
            with self.urgently():
                yield from self._spread(self._reading_lane, work, tasks, _READ_AT_ONCE)
        else:
            yield from self._as_document(work, tasks, _READ_AT_ONCE)

    @contextmanager
    def urgently(self) -> Iterator[None]:
        """Documents stand still during the block."""
        self._count_urgent(1)
        try:
            yield
        finally:
            self._count_urgent(-1)

    def close(self) -> None:
        """Work in progress stops at its next step."""
        self._closed = True
        for lane in self._short_lane, self._reading_lane, self._document_lane:
            lane.shutdown()

    def _run_short(self, tasks: Sequence[Task]) -> Iterator[tuple[int, Hypothesis]]:
        futures: list[Future[Hypothesis]] = [Future() for _ in tasks]
        with self._lock:
            self._stop_if_closed()
            if len(self._waiting) >= MAX_WAITING_SENTENCES:
                raise EngineBusy("too many segments are waiting; try again shortly")
            self._waiting.extend(zip(tasks, futures, strict=True))
            self._count_urgent(1)
        self._short_lane.submit(self._serve_waiting).add_done_callback(lambda _: self._count_urgent(-1))
        return enumerate(future.result() for future in futures)

    def _serve_waiting(self) -> None:
        while self._waiting:
            with self._lock:
                count = _batch_length([task for task, _ in self._waiting], self._batch_tokens)
                tasks, futures = zip(*(self._waiting.popleft() for _ in range(count)), strict=True)
            try:
                for index, best in search(self._device.quick(), tasks, self._settings, self._stop_if_closed):
                    futures[index].set_result(best)
            except Exception as error:
                for future in futures:
                    if not future.done():
                        future.set_exception(error)

    def _as_document(
        self, work: Callable[[list[Task]], Iterator[tuple[int, T]]], tasks: Sequence[Task], batch_tokens: int
    ) -> Iterator[tuple[int, T]]:
        if not self._documents.acquire(blocking=False):
            raise EngineBusy("too many documents are being translated; try again shortly")
        try:
            yield from self._spread(self._document_lane, work, tasks, batch_tokens)
        finally:
            self._documents.release()

    def _spread(
        self,
        lane: ThreadPoolExecutor,
        work: Callable[[list[Task]], Iterator[tuple[int, T]]],
        tasks: Sequence[Task],
        batch_tokens: int,
    ) -> Iterator[tuple[int, T]]:
        def do(batch: list[int]) -> list[tuple[int, T]]:
            return [(batch[index], result) for index, result in work([tasks[index] for index in batch])]

        jobs = (lane.submit(do, batch) for batch in _batches(tasks, batch_tokens, self.workers))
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

    def _count_urgent(self, change: int) -> None:
        with self._lock:
            self._urgent += change
            self._lock.notify_all()

    def _give_way(self) -> None:
        with self._lock:
            self._lock.wait_for(lambda: not self._urgent, _LONGEST_PAUSE_SECONDS)
        self._stop_if_closed()

    def _stop_if_closed(self) -> None:
        if self._closed:
            raise EngineBusy("the engine is shutting down")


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
