"""The documents that are open in the web editor."""

import io
from typing import Annotated, Literal
from uuid import UUID

from apiflask import APIBlueprint, HTTPError
from flask import Response, request, send_file
from pydantic import BaseModel, BeforeValidator, Field
from werkzeug.exceptions import RequestEntityTooLarge

from server.http.access import for_users, may, memory_for, permit, permitted, visible_memories, visitor
from server.http.bodies import Body, Label
from server.http.document_shapes import (
    DocumentSegment,
    DocumentState,
    Parts,
    StartingText,
    described_document,
    described_rows,
    segment_from,
)
from server.http.errors import responses
from server.http.limits import MAX_UPLOAD_BYTES
from server.http.services import services
from server.usecases.forget import erase_document
from server.usecases.starting_texts import Replace
from server.usecases.web_editor.downloads import download_document, download_name
from server.usecases.web_editor.edits import Change, Overtaken, change_segment, is_outranked, row_at
from server.usecases.web_editor.uploads import MOST_UNITS, upload_document
from tmx.exchange.languages import Languages
from tmx.store.accounts.rights import Right
from tmx.store.web_editor.documents import StoredDocument, documents_of, find_document, states_in
from tmx.store.web_editor.forgetting import close_document, lost_with_document
from tmx.store.web_editor.rows import State, changed_since, rows_at

blueprint = APIBlueprint("documents", __name__)

DOCUMENT = f"/documents/<int(max={2**31}):document_id>"
SEGMENT = f"{DOCUMENT}/segments/<int(max={MOST_UNITS}):position>"
MOST_AT_ONCE = 200
_A_YEAR = 366 * 24 * 3600

Position = Annotated[int, Field(ge=1, le=MOST_UNITS)]


class NewDocument(Body):
    name: Label = Field(description="Its ending says what format it is in.", examples=["makale.xlf"])
    pair: Label | None = Field(None, description="For a file that names no languages.", examples=["tr-en"])
    memory: Label | None = Field(None, description="Needed once the pair has a second.")
    replace: Replace | None = Field(None, description="As `tashih translate --replace`.")


class Documents(BaseModel):
    documents: list[DocumentState]


class Since(Body):
    since: int | None = Field(None, ge=0, lt=2**62)


class Wanted(Body):
    at: Annotated[
        list[Position],
        BeforeValidator(lambda given: ",".join(given if isinstance(given, list) else [given]).split(",")),
    ] = Field(max_length=MOST_AT_ONCE, description="Positions from 1, with commas between them.")


class Segments(BaseModel):
    segments: list[DocumentSegment]


class SegmentChange(Body):
    id: UUID = Field(description="Made for each change. Sending it again stores nothing new.")
    base: Label = Field(description="The `version` that you changed.")
    target: Parts
    state: Literal["edited", "confirmed", "reviewed"]
    start: StartingText | None = Field(None, description="What you were shown, if not the latest suggestion.")
    seconds: float = Field(0, ge=0, le=_A_YEAR, description="Of work, since your last change.")
    seconds_ago: float = Field(0, ge=0, le=_A_YEAR, description="For a change that has waited to be sent.")


class Download(Body):
    notes: bool = Field(True, description="False is `tashih translate --no-notes`.")


class Removal(Body):
    keep_learned: bool = Field(False, description="Leave its post-edits in the memory.")


class Forgotten(BaseModel):
    forgotten: int = Field(description="Entries of the memory.")


def document_for(document_id: int, right: Right) -> StoredDocument:
    return permitted(lambda: find_document(services().workspace.store, document_id), right)


def state_of(document: StoredDocument) -> DocumentState:
    return described_document(document, states_in(services().workspace.store, [document.id])[document.id])


def visible_documents() -> list[DocumentState]:
    store = services().workspace.store
    found = documents_of(store, set(visible_memories()))
    counts = states_in(store, [document.id for document in found])
    return [described_document(document, counts[document.id]) for document in found]


@blueprint.get("/documents")
@for_users
@blueprint.output(Documents)
@blueprint.doc(security="token", responses=responses(401))
def listing() -> Documents:
    """List your documents"""
    return Documents(documents=visible_documents())


@blueprint.post("/documents")
@for_users
@blueprint.input(NewDocument, location="query", arg_name="query")
@blueprint.output(DocumentState, status_code=201)
@blueprint.doc(security="token", responses=responses(401, 404, 413, 422, 503))
def upload(query: NewDocument) -> DocumentState:
    """Upload a document

    The body is the file. It is filled in the background.
    """
    request.max_content_length = MAX_UPLOAD_BYTES
    try:
        content = request.get_data(cache=False)
    except RequestEntityTooLarge as error:
        raise HTTPError(
            413, f"{query.name}: over the limit of {MAX_UPLOAD_BYTES >> 20} MiB; split it"
        ) from error
    document = upload_document(
        services().workspace,
        query.name,
        content,
        Languages.parse(query.pair) if query.pair else None,
        lambda pair: memory_for(pair, query.memory or None, Right.WRITE),
        visitor().name,
        query.replace,
    )
    return state_of(document)


@blueprint.get(DOCUMENT)
@for_users
@blueprint.input(Since, location="query", arg_name="query")
@blueprint.output(DocumentState)
@blueprint.doc(security="token", responses=responses(401, 404, 422))
def progress(document_id: int, query: Since) -> DocumentState:
    """How far a document has come"""
    document = document_for(document_id, Right.READ)
    state = state_of(document)
    if query.since is not None and query.since != document.revision:
        state.changed = changed_since(services().workspace.store, document.id, query.since)
    return state


@blueprint.get(f"{DOCUMENT}/segments")
@for_users
@blueprint.input(Wanted, location="query", arg_name="query")
@blueprint.output(Segments)
@blueprint.doc(security="token", responses=responses(401, 404, 422))
def segments(document_id: int, query: Wanted) -> Segments:
    """Read segments"""
    document = document_for(document_id, Right.READ)
    return Segments(
        segments=described_rows(document, rows_at(services().workspace.store, document.id, query.at))
    )


@blueprint.put(SEGMENT)
@for_users
@blueprint.input(SegmentChange, arg_name="body")
@blueprint.output(DocumentSegment)
@blueprint.doc(security="token", responses=responses(400, 401, 404, 409, 413, 422, 503))
def change(document_id: int, position: int, body: SegmentChange) -> DocumentSegment:
    """Save or confirm a segment

    A confirmation is a post-edit. If somebody else was first, the 409 has their text as `detail.segment`.
    """
    workspace, state = services().workspace, State(body.state)
    document = document_for(document_id, Right.REVIEW if state is State.REVIEWED else Right.WRITE)
    target, shown = segment_from(body.target), body.start.suggestion if body.start else None
    times, reviews = (body.seconds, body.seconds_ago), may(document.memory, Right.REVIEW)
    wanted = Change(str(body.id), body.base, target, state, visitor().name, shown, *times, reviews)
    try:
        row = change_segment(workspace, document, position, wanted)
    except Overtaken as error:
        [theirs] = described_rows(document, [row_at(workspace.store, document, position)])
        raise HTTPError(409, str(error), {"segment": theirs.model_dump(mode="json")}) from error
    [answer] = described_rows(document, [row])
    if row.state is State.CONFIRMED and is_outranked(workspace.store, document, row, row.target):
        answer.notice = "The memory keeps its reviewed translation until a reviewer confirms this one."
    return answer


@blueprint.post(f"{DOCUMENT}/download")
@for_users
@blueprint.input(Download, location="query", arg_name="query")
@blueprint.doc(security="token", responses=responses(401, 404, 409, 422, 503))
def download(document_id: int, query: Download) -> Response:
    """Download a document in its own format

    It is a POST since it records the starting texts, by which `tashih learn` knows the file again.
    """
    document = document_for(document_id, Right.READ)
    content = io.BytesIO(download_document(services().workspace, document, query.notes))
    return send_file(content, "application/octet-stream", True, download_name(document))


@blueprint.delete(DOCUMENT)
@for_users
@blueprint.input(Removal, location="query", arg_name="query")
@blueprint.output(Forgotten)
@blueprint.doc(security="token", responses=responses(401, 404, 422, 503))
def forget(document_id: int, query: Removal) -> Forgotten:
    """Erase a document, and what was learned from it

    Erasing post-edits, or somebody else's document, needs the right to review.
    """
    workspace, document = services().workspace, document_for(document_id, Right.WRITE)
    erases_entries = not query.keep_learned and lost_with_document(workspace.store, document)[0]
    if erases_entries or document.uploaded_by != visitor().name:
        permit(document.memory, Right.REVIEW)
    if query.keep_learned:
        close_document(workspace.store, document)
        return Forgotten(forgotten=0)
    return Forgotten(forgotten=erase_document(workspace, document))
