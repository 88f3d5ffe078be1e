"""Signing in and out, and a user's own settings."""

from apiflask import APIBlueprint
from flask import current_app, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from server.http.access import for_anyone, for_users
from server.http.services import services
from server.http.sessions import begin_session, end_session
from server.usecases.signing_in import LINK_PATH, redeem_link

blueprint = APIBlueprint("account", __name__, enable_openapi=False)


@blueprint.get("/")
@for_users
def home() -> ResponseReturnValue:
    if "editor.documents" in current_app.view_functions:
        return redirect(url_for("editor.documents"))
    return render_template("base.html")


@blueprint.get("/sign-in")
@for_anyone
def sign_in() -> ResponseReturnValue:
    return render_template("base.html")


@blueprint.get(LINK_PATH)
@for_anyone
def follow_link() -> ResponseReturnValue:
    if redeem_link(services().workspace.store, request.args.get("code", "")):
        begin_session(None)
    elif not g.visitor:
        flash("That link is used, or over an hour old. `tashih token --link` makes another.", "error")
        return redirect(url_for(".sign_in"))
    return redirect(url_for(".home"))


@blueprint.post("/sign-out")
@for_users
def sign_out() -> ResponseReturnValue:
    end_session()
    return redirect(url_for(".sign_in"), 303)
