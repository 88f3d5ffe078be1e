from typing import Literal

from apiflask import APIBlueprint
from flask import request
from pydantic import BaseModel, Field

from server.http.access import for_anyone
from server.http.services import services
from server.tokens import proof_of

blueprint = APIBlueprint("health", __name__)


class Health(BaseModel):
    status: Literal["ok"]
    proof: str | None = Field(default=None, exclude_if=lambda proof: proof is None)


@blueprint.get("/health")
@for_anyone
@blueprint.output(Health)
def health() -> Health:
    """Whether the server is up

    It needs no token. With `?challenge=TEXT` it also proves that the server knows the token.
    """
    challenge = request.args.get("challenge")
    return Health(
        status="ok", proof=proof_of(services().token, services().address, challenge) if challenge else None
    )
