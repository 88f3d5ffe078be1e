"""What the JSON bodies of all areas have in common."""

import codecs
from typing import Annotated, Any

import pydantic_core
from apiflask import HTTPError
from flask.json.provider import DefaultJSONProvider
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from lang.codes import Pair
from server.http.access import memory_for, permit_plain
from server.http.limits import MAX_LABEL_CHARACTERS, MAX_SEGMENT_CHARACTERS, MAX_TERMS
from server.http.services import services
from server.usecases.translation.request import Desk
from tmx.limits import MAX_TAGS, has_too_many_tags
from tmx.segment import Segment
from tmx.store.accounts.rights import Right
from tmx.store.memories import Memory


class StrictJson(DefaultJSONProvider):
    """Refuses what Python's own parser lets through: NaN, lone surrogates, and nesting past 200 levels."""

    ensure_ascii = False
    sort_keys = False

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        body = s.encode() if isinstance(s, str) else s
        try:
            return pydantic_core.from_json(body.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
        except ValueError as error:
            raise HTTPError(400, f"The body is not valid JSON in UTF-8: {error}") from error


def _refuse_nul(text: str) -> str:
    if "\0" in text:
        raise pydantic_core.PydanticCustomError("nul", "Text must not hold a NUL character")
    return text


def _refuse_many_tags(text: str) -> str:
    if text.count("<") > MAX_TAGS and has_too_many_tags(Segment.parse(text)):
        raise pydantic_core.PydanticCustomError("tags", f"Text should have at most {MAX_TAGS} tags")
    return text


Text = Annotated[
    str,
    Field(max_length=MAX_SEGMENT_CHARACTERS),
    AfterValidator(_refuse_nul),
    AfterValidator(_refuse_many_tags),
]
Label = Annotated[str, Field(max_length=MAX_LABEL_CHARACTERS), AfterValidator(_refuse_nul)]
Document = Annotated[Label, Field(description="The name of the document that the segment stands in.")]
Place = Annotated[
    Label,
    BeforeValidator(lambda place: str(place) if type(place) is int else place),
    Field(description="Where in that document, such as the segment's number."),
]


class Body(BaseModel):
    """Unknown fields are ignored, and `null` is the same as leaving a field out."""

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, fields: object) -> object:
        if not isinstance(fields, dict):
            raise pydantic_core.PydanticCustomError("object", "Input should be a JSON object")
        return {name: value for name, value in fields.items() if value is not None}


class ForPair(Body):
    source_lang: Label = Field(description="A BCP 47 tag.", examples=["tr"])
    target_lang: Label = Field(description="A BCP 47 tag.", examples=["en"])

    @property
    def pair(self) -> Pair:
        return Pair.of(self.source_lang, self.target_lang)


class ForMemory(ForPair):
    memory: Label | None = Field(None, description="Needed once the pair has a second.", examples=["default"])

    def permitted(self, right: Right) -> Memory:
        return memory_for(self.pair, self.memory, right)


class ForDesk(ForMemory):
    plain: bool = Field(False, description="The base model alone: no memory is read, and nothing recorded.")

    @property
    def desk(self) -> Desk:
        if self.plain:
            permit_plain(self.pair)
            return services().desk(self.pair, None, plain=True)
        return services().desk(self.pair, self.permitted(Right.READ).name)


class Term(Body):
    source: Label
    target: Label


Terms = Annotated[list[Term], Field(max_length=MAX_TERMS, fail_fast=True)]
