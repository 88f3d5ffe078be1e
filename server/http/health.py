from typing import Literal

from apiflask import APIBlueprint
from pydantic import BaseModel

blueprint = APIBlueprint("health", __name__)


class Health(BaseModel):
    status: Literal["ok"]


@blueprint.get("/health")
@blueprint.output(Health)
def health() -> Health:
    """Whether the server is up

    The only route that needs no token.
    """
    return Health(status="ok")
