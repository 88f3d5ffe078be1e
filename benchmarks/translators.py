"""A simulated translator, who asks the server what the OmegaT plugin would, in the same order."""

import http.client
import json
import random
import threading
import time
import uuid
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

AHEAD, CHECKS_TO_TRUST = 3, 4
_PATIENCE_SECONDS = 60


class Timing(NamedTuple):
    ended: float
    seconds: float


@dataclass
class Record:
    """What all clients have met."""

    timings: dict[str, list[Timing]] = field(default_factory=dict)
    """By kind: `wait`, from opening a segment to its suggestion, and each kind of request."""
    troubles: list[tuple[float, str]] = field(default_factory=list)
    acknowledged: list[tuple[str, str]] = field(default_factory=list)
    """Each edit's document and place."""
    filed: int = 0
    """Segments of the file job."""

    def note(self, kind: str, began: float) -> None:
        now = time.monotonic()
        self.timings.setdefault(kind, []).append(Timing(now, now - began))

    def seconds(self, kind: str, since: float = 0) -> list[float]:
        return [timing.seconds for timing in self.timings.get(kind, []) if timing.ended >= since]

    def trouble_counts(self, since: float = 0) -> Counter[str]:
        return Counter(what for when, what in self.troubles if when >= since)


class Ended(Exception):
    pass


@dataclass(frozen=True)
class Client:
    address: str
    token: str
    memory: str
    record: Record
    stop: threading.Event

    def post(self, kind: str, route: str, patience: float | None = _PATIENCE_SECONDS, **fields: Any) -> Any:
        """Until it succeeds. Every other answer is noted."""
        body = json.dumps({"source_lang": "en", "target_lang": "de", "memory": self.memory, **fields})
        while not self.stop.is_set():
            began, pause = time.monotonic(), 1.0
            try:
                with closing(
                    http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=patience)
                ) as link:
                    link.request("POST", f"/api/v1/{route}", body, {"Authorization": f"Bearer {self.token}"})
                    response = link.getresponse()
                    answer = response.read()
                if response.status == 200:
                    self.record.note(kind, began)
                    return json.loads(answer)
                trouble, pause = str(response.status), float(response.headers.get("Retry-After", pause))
            except (OSError, http.client.HTTPException) as error:
                trouble = type(error).__name__
            if not self.stop.is_set():
                self.record.troubles.append((time.monotonic(), f"{trouble} for {kind}"))
            self.stop.wait(pause)
        raise Ended


class Translator:
    """`work` and `fetch_ahead` each need a thread. The references stand in for the post-edits."""

    def __init__(self, client: Client, name: str, pairs: Sequence[tuple[str, str]], pace: float) -> None:
        self._client, self._name, self._pairs, self._pace = client, name, pairs, pace
        self._outbox: list[dict[str, Any]] = []
        self._sending, self._news = threading.Lock(), threading.Event()
        self._held: dict[int, dict[str, Any]] = {}
        self._doubt = 0
        self._upcoming = range(0)
        """Empty while the translator waits."""

    def work(self) -> None:
        chance, stop = random.Random(self._name), self._client.stop
        stop.wait(chance.uniform(0, self._pace))
        for index, (source, target) in enumerate(self._pairs):
            opened, self._upcoming = time.monotonic(), range(0)
            shown = self._if_current(index, self._held.pop(index, None)) or self._translate(index, False)
            self._client.record.note("wait", opened)
            self._upcoming = range(index + 1, min(index + 1 + AHEAD, len(self._pairs)))
            self._news.set()
            self._send_edits()
            # The wait is part of the segment's time, so a slow server gets no fewer requests.
            stop.wait(opened + self._pace * chance.uniform(0.5, 1.5) - time.monotonic())
            edit = {"id": str(uuid.uuid4()), "source": source, "target": target, "seconds": self._pace}
            edit |= {"mt": shown["text"], "suggestion_id": shown["id"]}
            self._outbox.append(edit | {"document": self._name, "place": str(index)})

    def fetch_ahead(self) -> None:
        while not self._client.stop.is_set():
            self._news.wait(self._pace / 2)
            self._news.clear()
            upcoming = self._upcoming
            for index in upcoming[:1]:
                if not self._if_current(index, self._held.get(index)):
                    self._held.pop(index, None)
            for index in upcoming[:1] if self._doubt else upcoming:
                if upcoming is self._upcoming and index not in self._held:
                    self._held[index] = self._translate(index, True)

    def _if_current(self, index: int, held: dict[str, Any] | None) -> dict[str, Any] | None:
        if held is None:
            return None
        segment = {"text": self._pairs[index][0], "suggestion": held["text"], "stamp": held["stamp"]}
        answer = self._client.post("stale", "stale", segments=[segment], unsent=list(self._outbox))
        if answer["stale"][0]:
            self._doubt = CHECKS_TO_TRUST
            return None
        self._doubt, held["stamp"] = max(self._doubt - 1, 0), answer["stamp"]
        return held

    def _translate(self, index: int, prefetch: bool) -> dict[str, Any]:
        self._send_edits()
        kind, segments = "prefetch" if prefetch else "on demand", [{"text": self._pairs[index][0]}]
        answer = self._client.post(kind, "translate", segments=segments, prefetch=prefetch)
        return answer["segments"][0] | {"stamp": answer["stamp"]}

    def _send_edits(self) -> None:
        with self._sending:
            if edits := list(self._outbox):
                self._client.post("post-edit", "post-edits", edits=edits)
                self._client.record.acknowledged += [(edit["document"], edit["place"]) for edit in edits]
                del self._outbox[: len(edits)]
