"""Who may ask. Checked before every request, so that a new route is closed until it is opened here."""

import hmac

from apiflask import HTTPError
from flask import request

from server.http.services import services

_OPEN = {"health.health"}
_DOCS = {"openapi.docs", "openapi.spec", "swagger.static"}


def require_token() -> None:
    if request.endpoint in _OPEN:
        return
    # A browser repeats Basic credentials by itself, also for a form on another site,
    # so they open only the pages that describe the API.
    takes_password = request.endpoint in _DOCS
    if hmac.compare_digest(_offered(takes_password).encode(), services().token.encode()):
        return
    if takes_password:
        scheme, how = "Basic", "give it as the password, with any user name"
    else:
        scheme, how = "Bearer", "send it as `Authorization: Bearer TOKEN`"
    raise HTTPError(
        401,
        f"The token is missing or wrong. `tashih token` prints it; {how}.",
        headers={"WWW-Authenticate": f'{scheme} realm="Tashih"'},
    )


def _offered(takes_password: bool) -> str:
    credentials = request.authorization
    if credentials and credentials.type == "bearer":
        return credentials.token or ""
    if credentials and credentials.type == "basic" and takes_password:
        return credentials.password or ""
    return ""
