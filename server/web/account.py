"""Signing in and out, and a user's own settings."""

import re

from apiflask import APIBlueprint
from flask import flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from server.http.access import for_anyone, for_browsers, for_users, visitor
from server.http.services import services
from server.http.sessions import begin_session, cookie, end_session
from server.usecases.signing_in import LINK_PATH, SHORTEST_PASSWORD, check_password, hash_of, redeem_link
from server.web.outcomes import outcome
from tmx.errors import InputError
from tmx.store.accounts.attempts import TooManyAttempts
from tmx.store.accounts.credentials import Kind, end_sessions, issue, revoke_token, tokens_of
from tmx.store.accounts.users import User, find_user, set_password_hash

blueprint = APIBlueprint("account", __name__, enable_openapi=False)
blueprint.add_app_template_global(lambda: SHORTEST_PASSWORD, "shortest_password")

# To a browser, //host and /\host are other sites, also with a tab between.
_OWN_PATH = re.compile(r"/(?![/\\])[^\0-\x1f]*")


@blueprint.get("/")
@for_users
def home() -> ResponseReturnValue:
    return redirect(url_for("editor.documents"))


@blueprint.get("/sign-in")
@for_anyone
def sign_in() -> ResponseReturnValue:
    return _onward() if g.visitor else render_template("sign_in.html")


@blueprint.post("/sign-in")
@for_anyone
def try_password() -> ResponseReturnValue:
    try:
        user = _holder_of_password(request.form.get("name", ""), request.form.get("password", ""))
    except TooManyAttempts as refusal:
        return render_template("sign_in.html", refusal=refusal), 429, {"Retry-After": str(refusal.seconds)}
    if user is None:
        return render_template("sign_in.html", refusal="The name or the password is wrong."), 403
    begin_session(user)
    return _onward()


@blueprint.get(LINK_PATH)
@for_anyone
def follow_link() -> ResponseReturnValue:
    # Programs that preview a link ask for its head, which should not use it up.
    if request.method == "GET" and redeem_link(services().workspace.store, request.args.get("code", "")):
        begin_session(None)
    elif not g.visitor:
        flash("That link is used, or over an hour old. `tashih token --link` makes another.", "error")
        return redirect(url_for(".sign_in"))
    return redirect(url_for(".home"))


@blueprint.post("/sign-out")
@for_browsers
def sign_out() -> ResponseReturnValue:
    if "everywhere" in request.form:
        end_sessions(services().workspace.store, visitor().user_id)
    end_session()
    return redirect(url_for(".sign_in"), 303)


@blueprint.get("/account")
@for_browsers
def settings(new_token: str = "") -> str:
    tokens = tokens_of(services().workspace.store, _own()) if visitor().user_id else []
    return render_template("account.html", tokens=tokens, new_token=new_token)


@blueprint.post("/account/password")
@for_browsers
def change_password() -> ResponseReturnValue:
    with outcome("Your password is changed, and your other browsers are signed out."):
        user = _own()
        if request.form.get("password") != request.form.get("again"):
            raise InputError("the two new passwords differ")
        if not _holder_of_password(user.name, request.form.get("current", "")):
            raise InputError("the present password is wrong")
        set_password_hash(services().workspace.store, user, hash_of(request.form.get("password", "")))
        begin_session(user)
    return redirect(url_for(".settings"), 303)


@blueprint.post("/account/tokens")
@for_browsers
def add_token() -> ResponseReturnValue:
    # Shown in this very answer, since a redirection would have to keep the token somewhere.
    with outcome():
        return settings(issue(services().workspace.store, Kind.TOKEN, _own(), request.form.get("label", "")))
    return redirect(url_for(".settings"), 303)


@blueprint.post("/account/tokens/<int:token_id>/revoke")
@for_browsers
def withdraw_token(token_id: int) -> ResponseReturnValue:
    with outcome("The token is revoked."):
        revoke_token(services().workspace.store, _own(), token_id)
    return redirect(url_for(".settings"), 303)


def _own() -> User:
    if visitor().user_id is None:
        raise InputError("the owner has no password, and one token: `tashih token` prints it")
    return find_user(services().workspace.store, visitor().name)


def _holder_of_password(name: str, password: str) -> User | None:
    address = request.remote_addr or ""
    return check_password(services().workspace.store, name, password, address, cookie(Kind.BROWSER))


def _onward() -> ResponseReturnValue:
    wanted = request.args.get("next", "")
    return redirect(wanted if _OWN_PATH.fullmatch(wanted) else url_for(".home"), 303)
