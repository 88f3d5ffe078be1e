"""The OPUS-CAT API, which connectors for Trados, memoQ and Wordfast speak.

They send no token, so it is an app of its own: it listens on loopback, stores nothing, and reads only the
memories that were opened to it.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from apiflask import APIBlueprint, APIFlask, HTTPError
from flask import Response, current_app, jsonify, request
from pydantic import Field

from lang.codes import Pair
from server.http import bodies, errors
from server.http.bodies import Body, Label, Text
from server.http.limits import MAX_BODY_BYTES
from server.http.services import Services, services
from server.usecases.translation.connectors import aligned, translate_texts
from server.usecases.translation.request import Desk
from tmx.store.memories import stored_memories

HOST = "127.0.0.1"

blueprint = APIBlueprint("opus_cat", __name__)

_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1)(:[0-9]+)?", re.IGNORECASE)


class Call(Body):
    source: Label = Field(alias="srcLangCode")
    target: Label = Field(alias="trgLangCode")
    tag: Label = Field("", alias="modelTag")
    input: Text = ""

    @property
    def pair(self) -> Pair:
        return Pair.of(self.source, self.target)

    @property
    def desk(self) -> Desk:
        # memoQ sends two quote marks for no tag.
        name = unicodedata.normalize("NFC", self.tag.strip('" '))
        return services().desk(self.pair, name, plain=name not in _opened(self.pair))


def create_app(shared: Services, opened: Iterable[str]) -> APIFlask:
    app = APIFlask(__name__, static_folder=None, enable_openapi=False)  # type: ignore[arg-type]
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.config["OPENED"] = {unicodedata.normalize("NFC", name).strip() for name in opened}
    app.json = bodies.StrictJson(app)
    app.extensions["tashih"] = shared
    app.before_request(_refuse_web_pages)
    errors.register(app)
    for prefix in ("MTRestService", "MtRestService"):
        app.register_blueprint(blueprint, name=prefix, url_prefix=f"/{prefix}")
    return app


def _refuse_web_pages() -> None:
    """A page cannot hide these headers, nor choose the Host unless its own name leads here."""
    headers = request.headers
    from_page = "Origin" in headers or "Referer" in headers or headers.get("Sec-Fetch-Site", "none") != "none"
    if from_page or request.remote_addr != HOST or not _OWN_HOST.fullmatch(headers.get("Host", "")):
        raise HTTPError(403, "This API answers only programs on this machine, at localhost, and no web page")


def _opened(pair: Pair) -> list[str]:
    names = [memory.name for memory in stored_memories(services().workspace.store, pair)]
    return [name for name in names if name in current_app.config["OPENED"]]


@blueprint.get("/TranslateJson")
@blueprint.post("/TranslatePost")
@blueprint.input(Call, location="query", arg_name="call")
def translate(call: Call) -> dict[str, object]:
    desk = call.desk
    [text] = translate_texts(desk, [call.input], record=False)
    source, target, links = aligned(desk.system, call.input, text)
    targets_of = defaultdict(list)
    for source_index, target_index in links:
        targets_of[source_index].append(target_index)
    # Trados puts its tags back by the last four, and then builds the text from the target's pieces.
    return {
        "translation": text,
        "Translation": text,
        "SegmentedSourceSentence": [piece.replace(" ", "▁") for piece in source],
        "SegmentedTranslation": [piece.replace(" ", "▁") for piece in target],
        "SegmentedAlignmentSourceToTarget": targets_of,
        "AlignmentString": " ".join(f"{source_index}-{target_index}" for source_index, target_index in links),
    }


@blueprint.get("/ListSupportedLanguagePairs")
def pairs() -> list[str]:
    return list(map(str, services().pairs()))


@blueprint.get("/GetLanguagePairModelTags")
@blueprint.input(Call, location="query", arg_name="call")
def model_tags(call: Call) -> list[str]:
    return _opened(call.pair)


@blueprint.get("/CheckModelStatus")
@blueprint.input(Call, location="query", arg_name="call")
def model_status(call: Call) -> Response:
    desk = call.desk
    memory = f"the memory {desk.memory.name}" if desk.memory else "no memory"
    return jsonify(f"Tashih translates {call.pair} with {desk.system.name} and {memory}.")


@blueprint.post("/PreOrderBatch")
def pre_order() -> str:
    """Only a hint of what will be asked for. Each segment is translated when it is, with the latest edits."""
    return ""


@blueprint.post("/Customize")
def customize() -> str:
    raise HTTPError(403, "This API is read-only; teach Tashih with `tashih learn FILE`")
