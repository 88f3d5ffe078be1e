"""Documents and their segments as JSON."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from lang.rewriting import Span
from server.http.access import visitor
from server.http.bodies import Body, Label
from server.http.limits import MAX_LABEL_CHARACTERS, MAX_SEGMENT_CHARACTERS
from server.http.services import services
from server.usecases.web_editor.edits import measured_from
from server.usecases.web_editor.marks import current_warnings, marked_terms, terms_in
from tmx.documents.document import Suggestion
from tmx.limits import check_segments
from tmx.segment import Segment
from tmx.store.web_editor.documents import StoredDocument
from tmx.store.web_editor.rows import Row, State


class TagPart(BaseModel):
    tag: str = Field(pattern=r"^<(/[a-zA-Z]+[0-9]+|[a-zA-Z]+[0-9]+/?)>$", max_length=100, examples=["<g0>"])
    code: str = Field("", description="What it stands for, where the file says.")


Parts = Annotated[
    list[Annotated[str, Field(max_length=5 * MAX_SEGMENT_CHARACTERS)] | TagPart],
    Field(
        max_length=MAX_SEGMENT_CHARACTERS, description="Runs of text and tags. Text is never read as a tag."
    ),
]


class StartingText(Body):
    target: Parts
    origin: Literal["mt", "memory", "copy", "human", "unknown"]
    engine: Label = ""

    @property
    def suggestion(self) -> Suggestion:
        return Suggestion(segment_from(self.target), self.origin, self.engine)


class SourceTerm(BaseModel):
    span: Span
    source: str
    targets: Sequence[str]
    deprecated: Sequence[str]


class DocumentSegment(BaseModel):
    """Spans count a character or a tag as one."""

    position: int
    state: State
    source: list[str | TagPart]
    target: list[str | TagPart]
    start: StartingText | None = Field(description="What your TER is measured from.")
    warnings: Sequence[str]
    uncertain: Sequence[Sequence[int]] = Field(
        description="Spans of the words that are likeliest to be wrong."
    )
    confidence: float | None = Field(description="0-1: the mean of its words', for untouched MT.")
    terms: list[SourceTerm]
    version: str = Field(description="The `id` of a person's last change. Send it back as `base`.")
    revision: int
    author: str | None
    notice: str | None = Field(default=None, description="For the one who has just confirmed it.")


class DocumentState(BaseModel):
    id: int
    name: str
    source_lang: str
    target_lang: str
    memory: str
    uploaded_by: str
    uploaded_at: datetime
    size: int = Field(description="How many segments have been read so far.")
    reading: bool
    counts: dict[str, int] = Field(description="Of segments, by state.")
    revision: int
    cursor: int | None = Field(description="The segment that somebody worked on last.")
    fault: str | None = Field(description="Why the rest of the file cannot be read.")
    notice: str | None = Field(description="Why suggestions are not coming.")
    changed: list[int] = Field(default=[], description="The segments changed after the revision `since`.")


def segment_from(parts: Sequence[str | TagPart]) -> Segment:
    segment = Segment.of(
        part if isinstance(part, str) else Segment.parse(part.tag).parts[0] for part in parts
    )
    check_segments("the request", "target", segment)
    return segment


def parts_of(segment: Segment) -> list[str | TagPart]:
    return [
        part if isinstance(part, str) else TagPart.model_construct(tag=str(part), code=part.code[:200])
        for part in segment.parts
    ]


def described_rows(document: StoredDocument, rows: Sequence[Row]) -> list[DocumentSegment]:
    terms = terms_in(services().workspace, document, [row.source for row in rows])
    return [
        DocumentSegment(
            position=row.position,
            state=row.state,
            source=parts_of(row.source),
            target=parts_of(row.target),
            start=_start(measured_from(row, visitor().name)),
            warnings=current_warnings(document, row, hits),
            uncertain=row.uncertain,
            confidence=row.confidence,
            terms=[
                SourceTerm(span=span, source=hit.source, targets=hit.targets, deprecated=hit.deprecated)
                for span, hit in marked_terms(row.source, hits)
            ],
            version=row.version,
            revision=row.revision,
            author=row.author,
        )
        for row, hits in zip(rows, terms, strict=True)
    ]


def described_document(document: StoredDocument, counts: Counter[State]) -> DocumentState:
    return DocumentState(
        id=document.id,
        name=document.name,
        source_lang=document.languages.source,
        target_lang=document.languages.target,
        memory=document.memory.name,
        uploaded_by=document.uploaded_by,
        uploaded_at=document.uploaded_at,
        size=document.size,
        reading=document.is_being_read,
        counts={state.value: counts[state] for state in State},
        revision=document.revision,
        cursor=document.cursor,
        fault=document.fault,
        notice=document.notice,
    )


def _start(start: Suggestion | None) -> StartingText | None:
    if start is None:
        return None
    # A file's own texts are not held to the limits of a request.
    return StartingText.model_construct(
        target=parts_of(start.target), origin=start.origin, engine=start.engine[:MAX_LABEL_CHARACTERS]
    )
