"""Who may do what: the one place where that is decided, for every API and page.

A route is for admins until its view is marked otherwise. A view that is open to users comes by its memory
through `memory_for`, `permit`, `permitted` or `visible_memories`.
"""

from collections.abc import Callable
from typing import Protocol, TypeVar

from apiflask import APIFlask, HTTPError
from flask import current_app, g, redirect, request, url_for
from werkzeug import Response

from lang.codes import Pair
from server.http.services import services
from server.http.sessions import Messages, cookie, csrf_token, refuse_forgery
from server.tokens import is_token, metrics_token
from tmx.errors import NotFound
from tmx.store.accounts.credentials import OWNER, Kind, Visitor, holder_of
from tmx.store.accounts.rights import Right
from tmx.store.memories import Memory, chosen_among, names_of, resolve_memory, stored_memories

View = TypeVar("View", bound=Callable[..., object])
Found = TypeVar("Found", bound="InMemory")

_SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}
_DOCS = {"openapi.docs", "openapi.spec", "swagger.static"}
_METRICS = "metrics.metrics"
_LIBRETRANSLATE = {"libretranslate", "libretranslate_memory"}


class InMemory(Protocol):
    @property
    def memory(self) -> Memory: ...


def for_users(view: View) -> View:
    """Opens a route to everyone who is signed in, or has a token."""
    vars(view)["audience"] = "users"
    return view


def for_browsers(view: View) -> View:
    """Closed to tokens, so that a stolen one cannot make itself a successor."""
    vars(view)["audience"] = "browsers"
    return view


def for_anyone(view: View) -> View:
    vars(view)["audience"] = "anyone"
    return view


def register(app: APIFlask) -> None:
    app.before_request(_admit)
    app.session_interface = Messages()
    app.jinja_env.globals.update(csrf_token=csrf_token, may=may, Right=Right)
    app.context_processor(lambda: {"visitor": g.get("visitor")})


def visitor() -> Visitor:
    return g.visitor


def may(memory: Memory, right: Right) -> bool:
    grant = visitor().grants.get(memory)
    return visitor().is_admin or (grant is not None and grant.in_force and grant.right >= right)


def leaves_record(memory: Memory | None) -> bool:
    """Whether suggestions to the visitor are recorded. A reader's would pass for what an editor was shown."""
    return memory is not None and may(memory, Right.WRITE)


def permit(memory: Memory, right: Right) -> None:
    """For a memory that was found through something in it. Of another's, not even the name is told."""
    if may(memory, right):
        return
    grant = visitor().grants.get(memory)
    if grant is None:
        raise not_found()
    if not grant.in_force:
        raise HTTPError(403, f"{memory} has a reference that is not open to you; ask an admin for that too")
    raise HTTPError(
        403, f"This needs the right to {right} {memory}, and yours is to {grant.right}; ask an admin"
    )


def permitted(find: Callable[[], Found], right: Right) -> Found:
    """What `find` finds, if the visitor has this right to its memory."""
    try:
        found = find()
    except NotFound:
        if visitor().is_admin:
            raise
        raise not_found() from None
    permit(found.memory, right)
    return found


def not_found() -> NotFound:
    """The one answer for what does not exist, and for what is another's."""
    return NotFound("there is no such thing in the memories that are open to you")


def memory_for(pair: Pair, name: str | None, right: Right) -> Memory:
    """To a user, a memory that is not theirs is exactly like one that does not exist."""
    if visitor().is_admin:
        return resolve_memory(services().workspace.store, pair, name)
    memory = chosen_among(memory_names(pair), pair, name)
    if memory is None:
        named = "" if name is None else f" {name!r}"
        raise NotFound(f"{pair} has no memory{named} that is open to you; ask an admin")
    permit(memory, right)
    return memory


def permit_plain(pair: Pair) -> None:
    """Only an admin can make the server fetch the model of a pair that is not in use."""
    if not (visitor().is_admin or services().models.chosen or pair in services().pairs()):
        raise NotFound(f"{pair} is not in use on this server; ask an admin for a memory of that pair")


def memory_names(pair: Pair) -> list[str]:
    """Those that the visitor may know of."""
    if visitor().is_admin:
        return names_of(services().workspace.store, pair)
    return [memory.name for memory in visitor().grants if memory.pair == pair]


def visible_memories(right: Right = Right.READ) -> list[Memory]:
    """Without a `default` that has no row yet."""
    known = stored_memories(services().workspace.store) if visitor().is_admin else visitor().grants
    return [memory for memory in known if may(memory, right)]


def wants_page() -> bool:
    """Whether a browser is going to show the answer as it is."""
    return "text/html" in request.accept_mimetypes.values() and not request.path.startswith("/api/")


def _admit() -> Response | None:
    if request.endpoint == "web.static":
        return None
    audience = _audience()
    if request.blueprint in _LIBRETRANSLATE:
        _admit_by_key(audience)
        return None
    token = _offered_token()
    g.visitor = _holder_of_token(token) if token else _holder_of_cookie()
    if g.visitor is None and audience != "anyone":
        return _turned_away()
    if audience == "admins" and not g.visitor.is_admin:
        raise HTTPError(403, "Only an admin may do this; ask one")
    if audience == "browsers" and token:
        raise HTTPError(403, "A token cannot do this; sign in with a browser")
    if request.method not in _SAFE_METHODS and not (token and g.visitor):
        refuse_forgery()
    return None


def _audience() -> str:
    if request.endpoint is None or request.endpoint in _DOCS:
        return "users"
    return getattr(current_app.view_functions[request.endpoint], "audience", "admins")


def _admit_by_key(audience: str) -> None:
    """LibreTranslate's clients send the token among their fields, and expect a 403. No cookie counts."""
    if audience == "anyone":
        return
    sent = request.get_json(force=True) if request.is_json and request.data else {}
    if not isinstance(sent, dict):
        raise HTTPError(400, "The body should be a JSON object")
    g.fields = {**request.values.to_dict(), **sent}
    g.visitor = _holder_of_token(str(g.fields.get("api_key") or _offered_token()))
    if g.visitor is None or (audience == "admins" and not g.visitor.is_admin):
        raise HTTPError(
            403, "The api_key is missing or wrong. It is your token, or what `tashih token` prints."
        )


def _offered_token() -> str:
    credentials = request.authorization
    if credentials and credentials.type == "bearer":
        return credentials.token or ""
    # A browser repeats Basic credentials by itself, also for a form on another site,
    # so they open only the pages that describe the API.
    if credentials and credentials.type == "basic" and request.endpoint in _DOCS:
        return credentials.password or ""
    return ""


def _holder_of_token(token: str) -> Visitor | None:
    if is_token(token, services().token):
        return OWNER
    if request.endpoint == _METRICS and is_token(token, metrics_token(services().token)):
        return OWNER
    return holder_of(services().workspace.store, Kind.TOKEN, token)


def _holder_of_cookie() -> Visitor | None:
    secret = cookie(Kind.SESSION)
    return holder_of(services().workspace.store, Kind.SESSION, secret) if secret else None


def _turned_away() -> Response:
    if request.endpoint in _DOCS:
        scheme, how = "Basic", "give it as the password, with any user name"
    elif wants_page():
        back = request.full_path.rstrip("?") if request.method == "GET" else None
        return redirect(url_for("account.sign_in", next=back), 303)
    else:
        scheme, how = "Bearer", "send it as `Authorization: Bearer TOKEN`"
    raise HTTPError(
        401,
        f"The token is missing or wrong. `tashih token` prints the owner's, and /account makes yours; {how}.",
        headers={"WWW-Authenticate": f'{scheme} realm="Tashih"'},
    )
