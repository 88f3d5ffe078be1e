"""Who may ask. Checked before every request, so that a new route is closed until it is opened here."""

from apiflask import HTTPError
from flask import request

from server.http.services import services
from server.tokens import is_token

_OPEN = {"health.health"}
# Its clients send the token in the body, and expect their own shape of error.
_GUARDING_THEMSELVES = {"libretranslate", "libretranslate_memory"}
_DOCS = {"openapi.docs", "openapi.spec", "swagger.static"}


def require_token() -> None:
    if request.endpoint in _OPEN or request.blueprint in _GUARDING_THEMSELVES:
        return
    # A browser repeats Basic credentials by itself, also for a form on another site,
    # so they open only the pages that describe the API.
    takes_password = request.endpoint in _DOCS
    if is_token(offered_token(takes_password), services().token):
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


def offered_token(takes_password: bool = False) -> str:
    credentials = request.authorization
    if credentials and credentials.type == "bearer":
        return credentials.token or ""
    if credentials and credentials.type == "basic" and takes_password:
        return credentials.password or ""
    return ""
