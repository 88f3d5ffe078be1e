"""What the views of one app share."""

from dataclasses import dataclass, field

from flask import current_app

from server.models import Models
from server.workspace import Workspace


@dataclass(frozen=True)
class Services:
    workspace: Workspace
    models: Models
    token: str = field(repr=False)


def services() -> Services:
    return current_app.extensions["tashih"]
