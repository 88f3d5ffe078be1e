"""An operation that meets with trouble, and what has to come of it."""

from abc import ABC, abstractmethod
from signal import SIGKILL
from typing import Any
from uuid import uuid4

from benchmarks.faults.site import MEMORY, Site, simulated
from benchmarks.faults.victim import Victim
from server.tokens import owner_token
from server.usecases.post_edits import PostEdit, store_post_edits
from server.workspace import Workspace


class Scene(ABC):
    """Made anew for each round, on a copy of the site that `prepare` has filled."""

    changes: int | None = None
    """If not all of them: how many of the steps that begin or end a change belong to the operation."""

    def __init__(self, site: Site, caught_at: int) -> None:
        self.site = site
        self.victim = self.start(caught_at=caught_at)

    @classmethod
    def prepare(cls, site: Site) -> None:
        owner_token(site.home)
        with site.opened() as workspace:
            store_edits(workspace, simulated("gate", 20))

    @abstractmethod
    def start(self, **options: Any) -> Victim: ...

    @abstractmethod
    def attempt(self) -> bool:
        """Gives whether the operation went through to its end, as its user sees it."""

    @abstractmethod
    def outcome(self, went_through: bool) -> str:
        """Checks what the attempt has left, and names it."""

    @abstractmethod
    def recover(self) -> Victim | None:
        """Does what a user would do next, and checks the result. Gives the server, if one is running."""


class CommandScene(Scene):
    command: tuple[str, ...]

    def start(self, **options: Any) -> Victim:
        return self.site.start(*self.command, **options)

    def attempt(self) -> bool:
        return succeeds(self.victim)


class ServerScene(Scene):
    def start(self, **options: Any) -> Victim:
        server = self.site.serve(armed=False, **options)
        assert server.address(), server.printed
        return server

    def running(self) -> Victim:
        """A server that is still alive has to recover without a restart."""
        return self.victim if self.victim.status is None else self.site.serve()


def succeeds(command: Victim) -> bool:
    status, printed = command.wait(), command.printed
    refuses = status == 2 and printed.splitlines()[-1].startswith("tashih: ") and "Traceback" not in printed
    assert status in (0, -SIGKILL) or refuses, f"status {status}: {printed}"
    return status == 0


def store_edits(workspace: Workspace, edits: list[dict[str, str]]) -> None:
    sent = [PostEdit(str(uuid4()), seconds=5, **edit) for edit in edits]
    store_post_edits(workspace, MEMORY.pair, None, sent, *MEMORY.pair)


def pairs(edits: list[dict[str, str]]) -> list[tuple[str, str]]:
    return [(edit["source"], edit["target"]) for edit in edits]


def xliff(edits: list[dict[str, str]], text: str, marks: str) -> bytes:
    units = "".join(
        f'<trans-unit id="{number}"><source>{edit["source"]}</source><target {marks}>{edit[text]}</target>'
        "</trans-unit>"
        for number, edit in enumerate(edits)
    )
    file = f'<file original="paper" source-language="en" target-language="de"><body>{units}</body></file>'
    return f'<xliff version="1.2">{file}</xliff>'.encode()
