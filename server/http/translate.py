from typing import Literal

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from server.http.bodies import Body, Document, ForMemory, Label, Place, Text
from server.http.errors import responses
from server.http.limits import MAX_SEGMENTS, MAX_TERMS
from server.http.services import services
from server.usecases.translate import SegmentRequest, translate_segments
from tmx.segment import Segment

blueprint = APIBlueprint("translate", __name__)

_TERMS_IGNORED = "terms were not applied: this version does not support them"


class Term(Body):
    source: Label
    target: Label


class SourceSegment(Body):
    text: Text = Field(description="With inline tags as OmegaT writes them. It is not XML.")
    terms: list[Term] = Field(
        [], max_length=MAX_TERMS, fail_fast=True, description="Accepted, but not applied."
    )
    prefix: Text = Field("", description="What the translation must begin with.")
    document: Document = ""
    place: Place = ""


class TranslateRequest(ForMemory):
    segments: list[SourceSegment] = Field(
        max_length=MAX_SEGMENTS, fail_fast=True, examples=[[{"text": "Bulgular <b0>anlamlıdır</b0>."}]]
    )


class TranslatedSegment(BaseModel):
    id: str = Field(description="Send it back as the post-edit's `suggestion_id`.")
    text: str
    origin: Literal["memory", "mt", "copy"]
    warnings: list[str]


class Translations(BaseModel):
    model: str
    segments: list[TranslatedSegment]


@blueprint.post("/translate")
@blueprint.input(TranslateRequest, arg_name="body")
@blueprint.output(Translations)
@blueprint.doc(security="token", responses=responses(400, 401, 404, 413, 422, 503))
def translate(body: TranslateRequest) -> dict[str, object]:
    """Translate segments

    An exact match comes from the memory, and the rest from the model, in the order sent.
    """
    requests = [
        SegmentRequest(
            source=Segment.parse(segment.text),
            prefix=segment.prefix,
            document=segment.document,
            place=segment.place,
            free_tags=True,
        )
        for segment in body.segments
    ]
    translated = translate_segments(services().workspace, services().models, body.pair, body.memory, requests)
    segments = [
        {
            "id": offer.id,
            "text": str(offer.suggestion.target),
            "origin": offer.suggestion.origin,
            "warnings": [*offer.warnings, _TERMS_IGNORED] if asked.terms else offer.warnings,
        }
        for asked, offer in zip(body.segments, translated.segments, strict=True)
    ]
    return {"model": translated.model, "segments": segments}
