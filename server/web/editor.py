"""The list of documents, the editor, and what the editor asks while somebody works."""

from pathlib import PurePosixPath
from typing import Any

from apiflask import APIBlueprint
from flask import render_template
from pydantic import Field

from server.http.access import for_users, may, visible_memories, visitor
from server.http.bodies import Body, Label
from server.http.document_shapes import Parts, described_rows, parts_of, segment_from
from server.http.documents import (
    DOCUMENT,
    MOST_AT_ONCE,
    SEGMENT,
    Position,
    document_for,
    state_of,
    visible_documents,
)
from server.http.limits import MAX_UPLOAD_BYTES
from server.http.services import services
from server.usecases.web_editor.edits import live_ter, row_at
from server.usecases.web_editor.marks import terms_in, warnings_for, with_warnings
from server.usecases.web_editor.suggestions import Suggester, matches_for
from tmx.documents.reading import BILINGUAL_ENDINGS, ENDINGS
from tmx.segment import Segment
from tmx.store.accounts.rights import Right
from tmx.store.web_editor.documents import StoredDocument
from tmx.store.web_editor.forgetting import lost_with_document
from tmx.store.web_editor.queue import attend
from tmx.store.web_editor.rows import Filter, State, positions_where, rows_at

blueprint = APIBlueprint("editor", __name__, enable_openapi=False)

_FIRST_SCREEN = range(-15, 30)


class Search(Body):
    states: list[State] = Field([], max_length=len(State))
    warnings: bool = False
    confidence_below: float | None = None
    text: Label = ""


class Attention(Body):
    cursor: Position
    in_view: list[Position] = Field([], max_length=MOST_AT_ONCE)


class Typed(Body):
    target: Parts
    start: Parts | None = None


@blueprint.get("/documents")
@for_users
def documents() -> str:
    writable = visible_memories(Right.WRITE)
    pairs = services().pairs() if visitor().is_admin else [memory.pair for memory in writable]
    found = visible_documents()
    keys = [
        state.model_dump(mode="json", include={"id", "name", "uploaded_at", "reading", "counts"})
        for state in found
    ]
    return render_template(
        "documents.html",
        documents=found,
        opening={"user": visitor().name, "documents": keys},
        most_bytes=MAX_UPLOAD_BYTES,
        pairs=list(dict.fromkeys(pairs)),
        memories=sorted(
            {memory.name for memory in writable} | ({"default"} if visitor().is_admin else set())
        ),
        endings=",".join(filter(None, ENDINGS)),
    )


@blueprint.get(DOCUMENT)
@for_users
def edit(document_id: int) -> str:
    document = document_for(document_id, Right.READ)
    near = [(document.cursor or 1) + step for step in _FIRST_SCREEN]
    rows = described_rows(document, rows_at(services().workspace.store, document.id, near))
    rights = {"write": may(document.memory, Right.WRITE), "review": may(document.memory, Right.REVIEW)}
    opening = {
        "document": state_of(document).model_dump(mode="json"),
        "segments": [row.model_dump(mode="json") for row in rows],
        "user": visitor().name,
        "may": rights,
    }
    holds_notes = PurePosixPath(document.name).suffix.lower() in BILINGUAL_ENDINGS
    return render_template("editor.html", document=document, opening=opening, holds_notes=holds_notes)


@blueprint.get(f"{DOCUMENT}/losses")
@for_users
def losses(document_id: int) -> dict[str, Any]:
    """What forgetting it would erase."""
    document = document_for(document_id, Right.READ)
    count, versions = lost_with_document(services().workspace.store, document)
    reviews = may(document.memory, Right.REVIEW)
    removes = reviews or (may(document.memory, Right.WRITE) and document.uploaded_by == visitor().name)
    return {
        "entries": count,
        "versions": [version.number for version in versions],
        "may_remove": removes,
        "may_forget": reviews or (removes and not count),
    }


# A POST, since a proxy would log the words of a query.
@blueprint.post(f"{DOCUMENT}/search")
@for_users
@blueprint.input(Search, arg_name="body")
def search(document_id: int, body: Search) -> dict[str, Any]:
    document = document_for(document_id, Right.READ)
    workspace, wanted = services().workspace, Filter(body.states, body.confidence_below, body.text)
    found = positions_where(workspace.store, document.id, wanted)
    return {"positions": with_warnings(workspace, document, found) if body.warnings else found}


@blueprint.post(f"{DOCUMENT}/attention")
@for_users
@blueprint.input(Attention, arg_name="body")
def attention(document_id: int, body: Attention) -> dict[str, Any]:
    document = document_for(document_id, Right.WRITE)
    attend(services().workspace.store, document.id, body.cursor, body.in_view, _suggester(document).stamp)
    return {}


@blueprint.post(f"{SEGMENT}/refresh")
@for_users
def refresh(document_id: int, position: int) -> dict[str, Any]:
    store, document = services().workspace.store, document_for(document_id, Right.WRITE)
    _suggester(document).refresh(row_at(store, document, position), services().preparation)
    return described_rows(document, [row_at(store, document, position)])[0].model_dump(mode="json")


@blueprint.get(f"{SEGMENT}/matches")
@for_users
def matches(document_id: int, position: int) -> dict[str, Any]:
    workspace, document = services().workspace, document_for(document_id, Right.READ)
    found = matches_for(workspace, document, row_at(workspace.store, document, position))
    return {
        "matches": [
            {
                "source": one.source.text,
                "target": _plain(one.target),
                "score": one.score,
                "memory": one.memory,
            }
            for one in found
        ]
    }


@blueprint.post(f"{SEGMENT}/check")
@for_users
@blueprint.input(Typed, arg_name="body")
def check(document_id: int, position: int, body: Typed) -> dict[str, Any]:
    workspace, document = services().workspace, document_for(document_id, Right.READ)
    source, target = row_at(workspace.store, document, position).source, segment_from(body.target)
    [hits] = terms_in(workspace, document, [source])
    return {
        "ter": live_ter(segment_from(body.start), target) if body.start else None,
        "warnings": warnings_for(document, source, target, hits),
    }


@blueprint.post(f"{SEGMENT}/completion")
@for_users
@blueprint.input(Typed, arg_name="body")
def completion(document_id: int, position: int, body: Typed) -> dict[str, Any]:
    document = document_for(document_id, Right.WRITE)
    row = row_at(services().workspace.store, document, position)
    return {"rest": _plain(_suggester(document).completion(row, segment_from(body.target)))}


def _suggester(document: StoredDocument) -> Suggester:
    return Suggester(services().desk(document.memory.pair, document.memory.name), document)


def _plain(segment: Segment) -> list[object]:
    return [part if isinstance(part, str) else part.model_dump() for part in parts_of(segment)]
