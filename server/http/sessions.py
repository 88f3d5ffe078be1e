"""A browser's cookies, and the proof that a request comes from one of our own pages.

Nothing is signed with a key of the server's, so servers that share a database share their sessions.
"""

import hmac
import zlib
from typing import Any

from apiflask import HTTPError
from flask import Flask, Response, after_this_request, g, request
from flask.sessions import SecureCookieSessionInterface
from itsdangerous import URLSafeTimedSerializer

from server.http.limits import MAX_UPLOAD_BYTES
from server.http.services import services
from server.tokens import is_token
from tmx.store.accounts.credentials import LIFETIMES, Kind, issue, new_secret, withdraw
from tmx.store.accounts.users import User


class Messages(SecureCookieSessionInterface):
    """Carries what `flash` has to say to the next page, signed with the browser's own secret."""

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer:
        return URLSafeTimedSerializer(f"messages {cookie(Kind.SESSION)}", serializer=self.serializer)

    def get_cookie_name(self, app: Flask) -> str:
        return "tashih-messages"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_samesite(self, app: Flask) -> str:
        return "Lax"


def _cookie_name(kind: Kind) -> str:
    """Browsers share cookies between a host's ports, so each database has names of its own."""
    database = zlib.crc32(services().workspace.store.name.encode(errors="replace"))
    return f"{'__Host-' if request.is_secure else ''}tashih-{kind}-{database:08x}"


def cookie(kind: Kind) -> str:
    """As the browser will hold it after this request."""
    return g.get(f"{kind}_cookie", request.cookies.get(_cookie_name(kind), "") if request.cookies else "")


def _set_cookie(kind: Kind, secret: str) -> None:
    setattr(g, f"{kind}_cookie", secret)
    options: dict[str, Any] = {"secure": request.is_secure, "httponly": True, "samesite": "Lax"}

    @after_this_request
    def send(response: Response) -> Response:
        response.set_cookie(_cookie_name(kind), secret, LIFETIMES[kind] if secret else 0, **options)
        return response


def begin_session(user: User | None) -> None:
    """The owner's, where there is no user. Always under a new secret, which nobody can have planted."""
    store = services().workspace.store
    for kind in (Kind.SESSION, Kind.BROWSER) if user else (Kind.SESSION,):
        withdraw(store, kind, cookie(kind))
        _set_cookie(kind, issue(store, kind, user))


def end_session() -> None:
    withdraw(services().workspace.store, Kind.SESSION, cookie(Kind.SESSION))
    _set_cookie(Kind.SESSION, "")


def csrf_token() -> str:
    """Before signing in, it is made from a cookie that stands for nobody."""
    if not cookie(Kind.SESSION):
        _set_cookie(Kind.SESSION, new_secret())
    return hmac.new(cookie(Kind.SESSION).encode(errors="replace"), b"csrf", "sha256").hexdigest()


def refuse_forgery() -> None:
    offered = request.headers.get("X-CSRF-Token")
    if offered is None:
        # This reads the form before its view can raise the limit for a file.
        if g.visitor and request.mimetype == "multipart/form-data":
            request.max_content_length = MAX_UPLOAD_BYTES
        offered = request.form.get("csrf_token")
    # A page on another port of this host can plant a cookie, but cannot hide where it stands.
    from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if from_elsewhere or not (cookie(Kind.SESSION) and is_token(offered or "", csrf_token())):
        raise HTTPError(403, "The page is out of date, or is not one of Tashih's. Reload it and try again.")
