from typing import Literal

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from server.http.bodies import Body, Document, ForMemory, Label, Place, Text
from server.http.errors import responses
from server.http.limits import MAX_SEGMENTS, MAX_TERMS
from server.http.services import services
from server.usecases.translate import Offer, SegmentRequest
from server.usecases.translate_request import translate_segments
from tmx.segment import Segment

blueprint = APIBlueprint("translate", __name__)


class Term(Body):
    source: Label
    target: Label


class SourceSegment(Body):
    text: Text = Field(description="With inline tags as OmegaT writes them. It is not XML.")
    terms: list[Term] = Field(
        [], max_length=MAX_TERMS, fail_fast=True, description="A suggestion that lacks one carries a warning."
    )
    prefix: Text = Field("", description="What the translation must begin with.")
    document: Document = ""
    place: Place = ""


class TranslateRequest(ForMemory):
    segments: list[SourceSegment] = Field(
        max_length=MAX_SEGMENTS, fail_fast=True, examples=[[{"text": "Bulgular <b0>anlamlıdır</b0>."}]]
    )


class FuzzyMatch(BaseModel):
    source: str
    target: str
    score: float = Field(description="0-100")
    memory: str = Field(description="The memory asked for, or one of its references.")


class WordConfidence(BaseModel):
    start: int = Field(description="In Unicode code points of `text`, tags included.")
    end: int
    confidence: float = Field(description="0-1. Low words are the likeliest to need editing.")


class TranslatedSegment(BaseModel):
    id: str = Field(description="Send it back as the post-edit's `suggestion_id`.")
    text: str
    origin: Literal["memory", "mt", "copy"]
    warnings: list[str]
    matches: list[FuzzyMatch] = Field(description="Best first.")
    words: list[WordConfidence] = Field(description="Empty unless `origin` is `mt`.")


class Translations(BaseModel):
    model: str
    segments: list[TranslatedSegment]


@blueprint.post("/translate")
@blueprint.input(TranslateRequest, arg_name="body")
@blueprint.output(Translations)
@blueprint.doc(security="token", responses=responses(400, 401, 404, 413, 422, 503))
def translate(body: TranslateRequest) -> dict[str, object]:
    """Translate segments

    An exact match comes from the memory, and the rest from the model fused with it, in the order sent.
    """
    requests = [
        SegmentRequest(
            source=Segment.parse(segment.text),
            prefix=segment.prefix,
            document=segment.document,
            place=segment.place,
            terms=tuple((term.source, term.target) for term in segment.terms),
        )
        for segment in body.segments
    ]
    translated = translate_segments(services().workspace, services().models, body.pair, body.memory, requests)
    return {"model": translated.model, "segments": list(map(_described, translated.segments))}


def _described(offer: Offer) -> dict[str, object]:
    return {
        "id": offer.id,
        "text": str(offer.suggestion.target),
        "origin": offer.suggestion.origin,
        "warnings": offer.warnings,
        "matches": [
            {
                "source": str(match.source),
                "target": str(match.target),
                "score": round(match.score, 1),
                "memory": match.memory,
            }
            for match in offer.matches
        ],
        "words": [{**word._asdict(), "confidence": round(word.confidence, 3)} for word in offer.words],
    }
