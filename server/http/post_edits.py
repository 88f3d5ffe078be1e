from datetime import datetime
from uuid import UUID

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from nmt.engine.turns import TURNS
from server.http.access import for_users, visitor
from server.http.bodies import Body, Document, ForMemory, Label, Place, Text
from server.http.errors import responses
from server.http.limits import MAX_SEGMENTS
from server.http.services import services
from server.usecases.post_edits import PostEdit, store_post_edits
from tmx.store.accounts.rights import Right

blueprint = APIBlueprint("post_edits", __name__, tag="Post-edits")


class Edit(Body):
    id: UUID = Field(description="Made for each confirmation. Sending it again stores nothing new.")
    source: Text
    target: Text
    mt: Text | None = Field(None, description="The text that the editor started from.")
    suggestion_id: Label | None = Field(None, description="The `id` of the translation that was shown.")
    seconds: float | None = Field(None, ge=0, allow_inf_nan=False, strict=True)
    author: Label | None = Field(None, description="With a user's token it is always that user.")
    document: Document | None = None
    place: Place | None = None
    edited_at: datetime | None = Field(None, description="ISO 8601; UTC where it has no offset.")


class PostEditsRequest(ForMemory):
    edits: list[Edit] = Field(max_length=MAX_SEGMENTS, fail_fast=True)


class Receipt(BaseModel):
    id: str
    ter: float | None = Field(description="Null with no known starting text, or when too long to score now.")
    ter_edits: int | None = Field(None, description="Add these up, not the rates.")
    ter_length: int | None = Field(None, description="Of the confirmed text, in tokens.")


class Receipts(BaseModel):
    edits: list[Receipt]


@blueprint.post("/post-edits")
@for_users
@blueprint.input(PostEditsRequest, arg_name="body")
@blueprint.output(Receipts)
@blueprint.doc(security="token", responses=responses(400, 401, 403, 404, 409, 413, 422, 503))
def post_edits(body: PostEditsRequest) -> Receipts:
    """Store post-edits

    All are stored or none, and the answer comes only once they are on disk.
    """
    memory = body.permitted(Right.WRITE)
    edits = [PostEdit(str(edit.id), **edit.model_dump(exclude={"id"})) for edit in body.edits]
    # A stale suggestion is asked for again only after this.
    with TURNS.urgently():
        receipts = store_post_edits(
            services().workspace, body.pair, memory.name, edits, body.source_lang, body.target_lang, visitor()
        )
    return Receipts(
        edits=[
            Receipt(
                id=receipt.id,
                ter=receipt.ter,
                ter_edits=receipt.effort.edits if receipt.effort else None,
                ter_length=receipt.effort.reference_length if receipt.effort else None,
            )
            for receipt in receipts
        ]
    )
