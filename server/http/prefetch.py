"""What an editor needs in order to have suggestions ready before they are asked for."""

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from nmt.engine.turns import TURNS
from server.http.access import for_users
from server.http.bodies import Body, ForDesk, Label, Terms, Text
from server.http.errors import responses
from server.http.limits import MAX_HELD
from server.http.services import services
from server.usecases.translation.staleness import Held

blueprint = APIBlueprint("prefetch", __name__)


class Readiness(BaseModel):
    ready: bool
    stage: str = Field(default="", description="What is being done, for a person.")
    done: int = 0
    total: int = Field(default=0, description="0 where it is not known.")


class HeldSegment(Body):
    text: Text
    suggestion: Text
    stamp: Label = Field(description="As it came with the suggestion, or with its last check.")
    terms: Terms = Field([], description="As they were sent for the suggestion.")


class UnsentEdit(Body):
    source: Text
    target: Text
    mt: Text | None = None


class StaleRequest(ForDesk):
    segments: list[HeldSegment] = Field(max_length=MAX_HELD, fail_fast=True)
    unsent: list[UnsentEdit] = Field(
        [], max_length=MAX_HELD, fail_fast=True, description="Post-edits that count too. They are not stored."
    )


class Verdicts(BaseModel):
    stamp: str = Field(description="Replaces the stamp of those that are not stale.")
    stale: list[bool]


@blueprint.post("/prepare")
@for_users
@blueprint.input(ForDesk, arg_name="body")
@blueprint.output(Readiness)
@blueprint.doc(security="token", responses=responses(400, 401, 403, 404, 422))
def prepare(body: ForDesk) -> Readiness:
    """Load a model without waiting for it

    Ask again until it is ready.
    """
    desk = body.desk
    stage = services().preparation.advance((body.pair, desk.system.name), desk.prepare)
    return Readiness(ready=False, **stage._asdict()) if stage else Readiness(ready=True)


@blueprint.post("/stale")
@for_users
@blueprint.input(StaleRequest, arg_name="body")
@blueprint.output(Verdicts)
@blueprint.doc(security="token", responses=responses(400, 401, 403, 404, 413, 422))
def stale(body: StaleRequest) -> Verdicts:
    """Which suggestions have been overtaken

    By a similar post-edit, a corrected term, a change of glossary or model, or by forgetting.
    """
    knowledge = body.desk.knowledge
    held = [Held(s.text, s.suggestion, s.stamp, [term.source for term in s.terms]) for s in body.segments]
    unsent = [(edit.source, edit.mt, edit.target) for edit in body.unsent]
    with TURNS.urgently():
        return Verdicts(stamp=knowledge.stamp, stale=knowledge.stale(held, unsent))
