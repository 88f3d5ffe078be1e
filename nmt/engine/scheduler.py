"""Sharing one model among callers: short requests at once, documents in the time that is left."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from nmt.engine.network import Device, Network
from nmt.engine.search import Hypothesis, SearchSettings, Task, search
from nmt.errors import EngineBusy

SHORT_REQUEST_TOKENS = 256
MAX_WAITING_SENTENCES = 256
MAX_DOCUMENTS = 16
_USUAL_SENTENCE_TOKENS = 20
_LONGEST_PAUSE_SECONDS = 0.5
"""A document still takes a step this often, so that steady traffic cannot starve it."""

Results = Iterator[tuple[int, Hypothesis]]


class Scheduler:
    """Short requests go to one thread, which takes all that are waiting as a batch and has several cores.
    Documents are sorted by length and go to one thread a core; those stop between two steps of the search
    while a short request runs."""

    def __init__(self, device: Device, settings: SearchSettings) -> None:
        self._device, self._settings = device, settings
        self._batch_tokens = int(device.batch_tokens * settings.batch_scale)
        self._short_lane = ThreadPoolExecutor(1, "short")
        self._document_lane = ThreadPoolExecutor(device.workers, "document")
        self._documents = threading.BoundedSemaphore(MAX_DOCUMENTS)
        self._waiting: deque[tuple[Task, Future[Hypothesis]]] = deque()
        self._lock = threading.Lock()
        self._quiet = threading.Event()
        self._quiet.set()
        self._closed = False

    def run(self, tasks: Sequence[Task]) -> Results:
        """Gives each task's index and result, in any order."""
        short = sum(map(_size, tasks)) <= SHORT_REQUEST_TOKENS
        return self._run_short(tasks) if short else self._run_document(tasks)

    def close(self) -> None:
        """Work in progress stops at its next step."""
        self._closed = True
        self._short_lane.shutdown()
        self._document_lane.shutdown()

    def _run_short(self, tasks: Sequence[Task]) -> Results:
        futures: list[Future[Hypothesis]] = [Future() for _ in tasks]
        with self._lock:
            if len(self._waiting) >= MAX_WAITING_SENTENCES:
                raise EngineBusy("too many segments are waiting; try again shortly")
            self._waiting.extend(zip(tasks, futures, strict=True))
            self._quiet.clear()
        self._short_lane.submit(self._serve_waiting)
        return enumerate(future.result() for future in futures)

    def _serve_waiting(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._quiet.set()
                    return
                count = self._batch_length([task for task, _ in self._waiting])
                tasks, futures = zip(*(self._waiting.popleft() for _ in range(count)), strict=True)
            try:
                for index, best in search(self._device.quick(), tasks, self._settings, self._stop_if_closed):
                    futures[index].set_result(best)
            except Exception as error:
                for future in futures:
                    if not future.done():
                        future.set_exception(error)

    def _run_document(self, tasks: Sequence[Task]) -> Results:
        if not self._documents.acquire(blocking=False):
            raise EngineBusy("too many documents are being translated; try again shortly")
        try:
            network = self._device.thrifty()
            jobs = (
                self._document_lane.submit(self._search, network, tasks, batch)
                for batch in self._batches(tasks)
            )
            # Only a few batches are queued at a time, so that documents take turns.
            running = set(islice(jobs, self._device.workers))
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                running.update(islice(jobs, len(done)))
                for job in done:
                    yield from job.result()
        except RuntimeError:
            self._stop_if_closed()
            raise
        finally:
            self._documents.release()

    def _search(
        self, network: Network, tasks: Sequence[Task], batch: list[int]
    ) -> list[tuple[int, Hypothesis]]:
        found = search(network, [tasks[index] for index in batch], self._settings, self._give_way)
        return [(batch[index], best) for index, best in found]

    def _batches(self, tasks: Sequence[Task]) -> Iterator[list[int]]:
        order = sorted(range(len(tasks)), key=lambda index: -_size(tasks[index]))
        most = min(self._batch_tokens // _USUAL_SENTENCE_TOKENS, -(-len(tasks) // self._device.workers))
        start = 0
        while start < len(order):
            count = self._batch_length([tasks[index] for index in order[start : start + most]])
            yield order[start : start + count]
            start += count

    def _batch_length(self, tasks: Sequence[Task]) -> int:
        """How many of the first tasks fit in one batch when all are padded to the longest."""
        longest = 0
        for count, task in enumerate(tasks):
            longest = max(longest, _size(task))
            if count and (count + 1) * longest > self._batch_tokens:
                return count
        return len(tasks)

    def _give_way(self) -> None:
        self._quiet.wait(_LONGEST_PAUSE_SECONDS)
        self._stop_if_closed()

    def _stop_if_closed(self) -> None:
        if self._closed:
            raise EngineBusy("the engine is shutting down")


def _size(task: Task) -> int:
    return max(len(task.source), len(task.forced))
