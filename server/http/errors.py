"""Every failure as `{"message", "detail"}`, with a status that says whose move it is."""

import errno
import logging
import re
from functools import partial
from typing import Any

from apiflask import APIFlask, HTTPError
from apiflask.schemas import http_error_schema
from flask import Response, g, make_response, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from lang.codes import LanguageError
from nmt.errors import EngineBusy, ModelError
from server.admission import Overloaded
from server.http.access import wants_page
from server.http.services import services
from server.logs import without_its_words
from tmx.errors import Conflict, InputError, NotFound, StorageError
from tmx.store.accounts.attempts import TooManyAttempts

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
    403: "The user's right is too low",
    404: "No such memory, or none that is open to the user",
    409: "The id or the name is already taken",
    413: "The body is too large",
    422: "A field cannot be used, or the pair has no usable model",
    503: "The engine is busy or the database cannot be written; send it again after Retry-After",
}
_HEADINGS = {403: "Not allowed", 404: "Nothing is here"}


def responses(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """These errors of a route, for its OpenAPI description."""
    content = {"application/json": {"schema": http_error_schema}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def register(app: APIFlask, has_pages: bool = False) -> None:
    respond = partial(_respond, has_pages)
    app.error_processor(respond)
    for kind in (413, Exception):
        app.register_error_handler(kind, lambda error: respond(described(error)))


def sentence(message: str) -> str:
    """Our messages are written to follow `tashih:` on a line. One that begins with a name keeps its case."""
    begun = re.sub(r"^[a-z]+ ", lambda word: word[0].capitalize(), message)
    return begun if begun.endswith(".") else f"{begun}."


def _respond(has_pages: bool, error: HTTPError) -> Response:
    message = error.message
    if isinstance(error.detail, dict) and (fields := error.detail.get("json") or error.detail.get("query")):
        field, causes = next(iter(fields.items()))
        message = f"{'The body' if field == '_schema' else field}: {causes[0]}"
    body: object = {"message": message, "detail": error.detail}
    if has_pages and wants_page():
        heading = _HEADINGS.get(error.status_code, "That did not work")
        body = render_template("error.html", heading=heading, message=sentence(str(message)))
    return make_response(body, error.status_code, error.headers)


def described(error: Exception) -> HTTPError:
    if isinstance(error, HTTPError):
        return error
    if isinstance(error, RequestEntityTooLarge):
        limit = (request.max_content_length or 0) >> 20
        if request.mimetype == "multipart/form-data":
            return HTTPError(
                413, f"An upload may have {limit} MiB; send a smaller file, or use the command line"
            )
        return HTTPError(413, f"The body is over {limit} MiB; send fewer segments at a time")
    if isinstance(error, HTTPException):
        return HTTPError(error.code, error.name)
    if isinstance(error, TooManyAttempts):
        return HTTPError(429, str(error), headers={"Retry-After": str(error.seconds)})
    if isinstance(error, Overloaded):
        return HTTPError(503, str(error), {"busy": True}, {"Retry-After": str(error.seconds)})
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        error = StorageError("the server's disk is full")
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return HTTPError(status, _words_of(error), headers={"Retry-After": "2"} if status == 503 else {})
    _log.error("%s failed\n%s", request.endpoint, without_its_words(error))
    return HTTPError(500, "The server failed; its log says where")


def _words_of(error: Exception) -> str:
    """Where the database lies is for admins to know."""
    asker = g.get("visitor")
    if not isinstance(error, StorageError) or (asker and asker.is_admin):
        return str(error)
    if asker is None:
        return "the database cannot be used just now"
    return str(error).replace(services().workspace.store.name, "the database")
