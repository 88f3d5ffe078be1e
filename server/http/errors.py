"""Every failure as `{"message", "detail"}`, with a status that says whose move it is."""

import logging
import traceback
from typing import Any

from apiflask import APIFlask, HTTPError
from apiflask.schemas import http_error_schema
from flask import Response, make_response, request

from lang.codes import LanguageError
from nmt.errors import EngineBusy, ModelError
from server.http.limits import MAX_BODY_BYTES
from tmx.errors import Conflict, InputError, NotFound, StorageError

_log = logging.getLogger(__name__)

_STATUSES: dict[type[Exception], int] = {
    NotFound: 404,
    Conflict: 409,
    InputError: 422,
    LanguageError: 422,
    ModelError: 422,
    EngineBusy: 503,
    StorageError: 503,
}

_MEANINGS = {
    400: "The body is not JSON",
    401: "The token is missing or wrong",
    404: "No such memory",
    409: "An id is already stored with another body",
    413: "The body is too large",
    422: "A field cannot be used, or the pair has no usable model",
    503: "The engine is busy or the database cannot be written; send it again after Retry-After",
}


def responses(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """These errors of a route, for its OpenAPI description."""
    content = {"application/json": {"schema": http_error_schema}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def register(app: APIFlask) -> None:
    app.error_processor(_respond)
    app.register_error_handler(413, _too_large)
    app.register_error_handler(Exception, _failed)


def _respond(error: HTTPError) -> Response:
    message = error.message
    if isinstance(error.detail, dict) and (fields := error.detail.get("json")):
        field, causes = next(iter(fields.items()))
        message = f"{'The body' if field == '_schema' else field}: {causes[0]}"
    return make_response({"message": message, "detail": error.detail}, error.status_code, error.headers)


def _too_large(_: Exception) -> Response:
    return _respond(
        HTTPError(413, f"The body is over {MAX_BODY_BYTES >> 20} MiB; send fewer segments at a time")
    )


def _failed(error: Exception) -> Response:
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return _respond(
                HTTPError(status, str(error), headers={"Retry-After": "2"} if status == 503 else {})
            )
    # The exception's own words can quote a segment, so only its type and its frames are logged.
    frames = "".join(traceback.format_tb(error.__traceback__))
    _log.error("%s in %s\n%s", type(error).__name__, request.endpoint, frames)
    return _respond(HTTPError(500, "The server failed; its log says where"))
