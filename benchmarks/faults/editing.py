"""Three plugins send post-edits, while somebody confirms segments in the web editor."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from uuid import uuid4

from benchmarks.faults.scene import ServerScene, pairs, xliff
from benchmarks.faults.site import LANGUAGES, Site, simulated
from benchmarks.faults.victim import Victim
from server.usecases.web_editor.uploads import upload_document
from tmx.store.memories import DEFAULT, Memory
from tmx.store.web_editor.rows import State, rows_at

_SEGMENTS = simulated("screen", 5)


@dataclass
class Request:
    method: str
    route: str
    body: dict[str, object]
    edits: list[tuple[str, str]]
    answer: object = None


class Editing(ServerScene):
    def __init__(self, site: Site, caught_at: int) -> None:
        super().__init__(site, caught_at)
        self._outboxes = [*map(_plugin, ("valve", "truck", "oven")), _web_editor()]
        self._requests = [request for outbox in self._outboxes for request in outbox]
        self._before = site.stored()

    @classmethod
    def prepare(cls, site: Site) -> None:
        super().prepare(site)
        drafts = xliff(_SEGMENTS, "mt", 'state="needs-review-translation" state-qualifier="mt-suggestion"')
        with site.opened() as workspace:
            upload_document(workspace, "paper.xlf", drafts, None, lambda pair: Memory(pair, DEFAULT), "owner")

    def attempt(self) -> bool:
        self.victim.count.armed = True
        return self._send_all(self.victim)

    def outcome(self, went_through: bool) -> str:
        stored, unanswered = Counter(self.site.stored()), False
        for request in self._requests:
            copies = {stored[edit] for edit in request.edits}
            assert copies == {1} or (copies == {0} and not request.answer), f"{copies} copies of {request}"
            unanswered |= copies == {1} and not request.answer
        with self.site.opened() as workspace:
            for row in rows_at(workspace.store, 1, range(1, len(_SEGMENTS) + 1)):
                assert (row.state is State.CONFIRMED) == ((row.source.text, row.target.text) in stored)
        return "stored but unanswered" if unanswered else "stored as answered"

    def recover(self) -> Victim:
        """What was acknowledged is sent again too, as by a plugin that was killed before it could note so."""
        server, answers = self.running(), [request.answer for request in self._requests]
        assert self._send_all(server), server.printed
        for request, first in zip(self._requests, answers, strict=True):
            assert first in (None, request.answer), f"{request} had been answered with {first}"
        sent = [edit for request in self._requests for edit in request.edits]
        assert self.site.stored() == sorted(self._before + sent)
        return server

    def _send_all(self, server: Victim) -> bool:
        with ThreadPoolExecutor(len(self._outboxes)) as clients:
            return all(list(clients.map(partial(self._send, server), self._outboxes)))

    def _send(self, server: Victim, outbox: list[Request]) -> bool:
        for request in outbox:
            request.answer = self.site.ask(server, request.method, request.route, request.body)
            if not request.answer:
                return False
        return True


def _plugin(thing: str) -> list[Request]:
    edits = [{"id": str(uuid4()), "seconds": 7, "author": thing, **edit} for edit in simulated(thing, 7)]
    return [
        Request("POST", "post-edits", LANGUAGES | {"edits": some}, pairs(some))
        for some in (edits[:1], edits[1:4], edits[4:5], edits[5:])
    ]


def _web_editor() -> list[Request]:
    return [
        Request(
            "PUT",
            f"documents/1/segments/{position}",
            {"id": str(uuid4()), "base": "", "target": [edit["target"]], "state": "confirmed", "seconds": 3},
            pairs([edit]),
        )
        for position, edit in enumerate(_SEGMENTS, 1)
    ]
