"""What the views of one app share."""

from dataclasses import dataclass, field, replace

from flask import current_app

from lang.codes import Pair
from server.admission import Admission
from server.models import Models
from server.preparation import Preparation
from server.usecases.translation.request import Desk, desk_for
from server.workspace import Workspace
from tmx.store.memories import stored_memories


@dataclass(frozen=True)
class Services:
    workspace: Workspace
    models: Models
    token: str = field(repr=False)
    address: str = ""
    """Where programs on this machine reach the server."""
    first_pair: Pair | None = None
    preparation: Preparation = field(default_factory=Preparation)
    admission: Admission = field(default_factory=Admission)

    def desk(self, pair: Pair, memory: str | None, plain: bool = False) -> Desk:
        return replace(desk_for(self.workspace, self.models, pair, memory, plain), admission=self.admission)

    def pairs(self) -> list[Pair]:
        """Those to offer a client that wants a list. Any other can be asked for too."""
        in_use = [self.first_pair, *(memory.pair for memory in stored_memories(self.workspace.store))]
        return list(dict.fromkeys(filter(None, in_use))) or [Pair("tr", "en")]


def services() -> Services:
    return current_app.extensions["tashih"]
