"""The LibreTranslate API, for the programs that speak it."""

from typing import Annotated, Any, Literal, TypeVar

from apiflask import APIBlueprint, APIFlask, HTTPError
from flask import Response, g, make_response
from pydantic import BeforeValidator, Field, ValidationError

from lang.codes import Pair, english_name, language_key
from lang.detection import Detected, detect_language
from server.http.access import for_anyone, for_users, leaves_record, memory_for, visitor
from server.http.bodies import Body, Label, Text
from server.http.errors import described
from server.http.limits import MAX_SEGMENTS
from server.http.services import services
from server.usecases.translation.connectors import store_suggested, translate_html, translate_texts
from tmx.html_text import HtmlText
from tmx.limits import MAX_TAGS, has_too_many_tags
from tmx.store.accounts.rights import Right

blueprint = APIBlueprint("libretranslate", __name__, enable_openapi=False)

_STATUSES = {404: 400, 409: 400, 413: 400, 422: 400, 503: 429}

B = TypeVar("B", bound=Body)


class Detection(Body):
    q: Text


class Translation(Body):
    q: Annotated[list[Text], BeforeValidator(lambda q: [q] if isinstance(q, str) else q)] = Field(
        max_length=MAX_SEGMENTS, fail_fast=True
    )
    source: Label
    target: Label
    format: Literal["text", "html"] = "text"
    alternatives: int = 0


class Correction(Body):
    q: Text
    s: Text
    source: Label
    target: Label


def register(app: APIFlask) -> None:
    app.register_blueprint(blueprint)
    # Most clients can be given nothing but an address and a key.
    app.register_blueprint(blueprint, name="libretranslate_memory", url_prefix="/memory/<path:memory>")


@blueprint.url_value_preprocessor
def _take_memory(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.memory = (values or {}).pop("memory", None)


@blueprint.errorhandler(413)
@blueprint.errorhandler(Exception)
def _refuse(cause: Exception) -> Response:
    error = described(cause)
    status = _STATUSES.get(error.status_code, error.status_code)
    return make_response({"error": error.message}, status, error.headers)


@blueprint.get("/health")
@for_anyone
def health() -> dict[str, str]:
    return {"status": "ok"}


# Weblate asks for the languages without its key.
@blueprint.get("/languages")
@for_anyone
def languages() -> list[dict[str, object]]:
    pairs = services().pairs()
    return [
        {"code": code, "name": english_name(code), "targets": [to for of, to in pairs if of == code]}
        for code in _languages(pairs)
    ]


@blueprint.post("/detect")
@for_users
def detect() -> list[dict[str, object]]:
    return [detect_language(_read(Detection).q)._asdict()]


@blueprint.post("/translate")
@for_users
def translate() -> dict[str, object]:
    asked = _read(Translation)
    pages = [HtmlText(text) for text in asked.q] if asked.format == "html" else None
    words = [segment.text for page in pages for segment in page.segments] if pages else asked.q
    if len(words) > MAX_SEGMENTS:
        raise HTTPError(400, f"q: the HTML has over {MAX_SEGMENTS} blocks of text")
    if pages and any(has_too_many_tags(segment) for page in pages for segment in page.segments):
        raise HTTPError(400, f"q: a block of the HTML has over {MAX_TAGS} tags")
    detected = _detected(" ".join(words), asked.source)
    if detected and detected.language == language_key(asked.target):
        texts = asked.q
    else:
        pair = Pair.of(detected.language if detected else asked.source, asked.target)
        desk = services().desk(pair, memory_for(pair, g.memory, Right.READ).name)
        record = leaves_record(desk.memory)
        texts = translate_html(desk, pages, record) if pages else translate_texts(desk, asked.q, record)
    answer: dict[str, list[Any]] = {"translatedText": texts}
    if detected:
        answer["detectedLanguage"] = [detected._asdict()] * len(texts)
    if asked.alternatives > 0:
        answer["alternatives"] = [[] for _ in texts]
    return {name: each if isinstance(g.fields["q"], list) else each[0] for name, each in answer.items()}


@blueprint.post("/suggest")
@for_users
def suggest() -> dict[str, bool]:
    sent = _read(Correction)
    detected = _detected(sent.q, sent.source)
    tags = detected.language if detected else sent.source, sent.target
    memory = memory_for(Pair.of(*tags), g.memory, Right.WRITE)
    store_suggested(services().workspace, tags, memory, sent.q, sent.s, visitor())
    return {"success": True}


def _read(schema: type[B]) -> B:
    try:
        return schema.model_validate(g.fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise HTTPError(400, f"{first['loc'][0]}: {first['msg']}") from error


def _detected(text: str, source: str) -> Detected | None:
    """Among the languages in use, so that a wrong guess fetches no model."""
    return detect_language(text, _languages(services().pairs())) if source == "auto" else None


def _languages(pairs: list[Pair]) -> list[str]:
    return list(dict.fromkeys(code for pair in pairs for code in pair))
