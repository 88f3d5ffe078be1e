from typing import Literal

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from server.http.access import for_users, leaves_record
from server.http.bodies import Body, Document, ForDesk, Place, Terms, Text
from server.http.errors import responses
from server.http.limits import MAX_SEGMENTS
from server.usecases.translation.suggest import Offer, SegmentRequest
from tmx.segment import Segment

blueprint = APIBlueprint("translate", __name__)


class SourceSegment(Body):
    text: Text = Field(description="With inline tags as OmegaT writes them. It is not XML.")
    terms: Terms = Field([], description="Those that stand in the text are worked into its translation.")
    prefix: Text = Field("", description="What the translation must begin with.")
    document: Document = ""
    place: Place = ""


class TranslateRequest(ForDesk):
    prefetch: bool = Field(False, description="Nobody is waiting yet, so other requests go first.")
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
    stamp: str = Field(description="What the server knew. `/stale` takes it back.")
    segments: list[TranslatedSegment]


@blueprint.post("/translate")
@for_users
@blueprint.input(TranslateRequest, arg_name="body")
@blueprint.output(Translations)
@blueprint.doc(security="token", responses=responses(400, 401, 403, 404, 413, 422, 503))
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
    desk = body.desk
    translated = desk.translate(requests, body.prefetch, record=leaves_record(desk.memory))
    segments = list(map(_described, translated.segments))
    return {"model": translated.model, "stamp": translated.stamp, "segments": segments}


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
