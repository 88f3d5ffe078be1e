"""The admins' pages of users."""

from apiflask import APIBlueprint
from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from server.http.access import visitor
from server.http.services import services
from server.usecases.signing_in import hash_of
from server.usecases.users import described_users, references_lacking
from server.web.outcomes import outcome
from tmx.errors import InputError, NotFound
from tmx.store.accounts.credentials import Kind, issue, revoke_token, tokens_of
from tmx.store.accounts.rights import Right, grants_by_user, set_rights
from tmx.store.accounts.users import User, add_user, all_users, change_user, remove_user, set_password_hash
from tmx.store.memories import Memory, names_of

blueprint = APIBlueprint("user_pages", __name__, url_prefix="/users", enable_openapi=False)

_RIGHTS = {"": None} | {str(right): right for right in Right}
_CHANGES = {
    "promote": ({"is_admin": True}, "is now an admin"),
    "demote": ({"is_admin": False}, "is no longer an admin"),
    "disable": ({"disabled": True}, "is disabled, and signed out"),
    "enable": ({"disabled": False}, "is enabled"),
}


@blueprint.get("")
def users() -> str:
    return render_template("users.html", users=described_users(services().workspace.store))


@blueprint.post("")
def add() -> ResponseReturnValue:
    form = request.form
    with outcome("The user is added."):
        hashed = hash_of(form["password"]) if form.get("password") else None
        return _back_to(
            add_user(services().workspace.store, form.get("name", ""), hashed, "admin" in form).id
        )
    return users(), 422


@blueprint.get("/<int:user_id>")
def user(user_id: int, new_token: str = "") -> str:
    store, shown = services().workspace.store, _user(user_id)
    grants = grants_by_user(store)[user_id]
    return render_template(
        "user.html",
        user=shown,
        fields=_memories_by_field(),
        grants=grants,
        lacking=references_lacking(store, grants),
        tokens=tokens_of(store, shown),
        new_token=new_token,
    )


@blueprint.post("/<int:user_id>/rights")
def save_rights(user_id: int) -> ResponseReturnValue:
    with outcome("The rights are saved."):
        sent = {
            memory: request.form[key] for key, memory in _memories_by_field().items() if key in request.form
        }
        if not set(sent.values()) <= _RIGHTS.keys():
            raise InputError("a right is read, write or review")
        wanted = {memory: _RIGHTS[word] for memory, word in sent.items()}
        set_rights(services().workspace.store, _user(user_id), wanted)
    return _back_to(user_id)


@blueprint.post(f"/<int:user_id>/<any({', '.join(_CHANGES)}):change>")
def change(user_id: int, change: str) -> ResponseReturnValue:
    columns, result = _CHANGES[change]
    with outcome(f"{_user(user_id).name} {result}."):
        change_user(services().workspace.store, _another(user_id), **columns)
    return _back_to(user_id)


@blueprint.post("/<int:user_id>/password")
def set_password(user_id: int) -> ResponseReturnValue:
    with outcome("The password is set, and the user is signed out everywhere."):
        hashed = hash_of(request.form.get("password", ""))
        set_password_hash(services().workspace.store, _another(user_id), hashed)
    return _back_to(user_id)


@blueprint.post("/<int:user_id>/remove")
def remove(user_id: int) -> ResponseReturnValue:
    with outcome(f"{_user(user_id).name} is removed."):
        remove_user(services().workspace.store, _another(user_id))
    return redirect(url_for(".users"), 303)


@blueprint.post("/<int:user_id>/tokens")
def add_token(user_id: int) -> ResponseReturnValue:
    with outcome():
        label = request.form.get("label", "")
        return user(user_id, issue(services().workspace.store, Kind.TOKEN, _user(user_id), label))
    return _back_to(user_id)


@blueprint.post("/<int:user_id>/tokens/<int:token_id>/revoke")
def withdraw_token(user_id: int, token_id: int) -> ResponseReturnValue:
    with outcome("The token is revoked."):
        revoke_token(services().workspace.store, _user(user_id), token_id)
    return _back_to(user_id)


def _user(user_id: int) -> User:
    for one in all_users(services().workspace.store):
        if one.id == user_id:
            return one
    raise NotFound("there is no such user")


def _another(user_id: int) -> User:
    if user_id == visitor().user_id:
        raise InputError("you would lock yourself out; ask another admin")
    return _user(user_id)


def _memories_by_field() -> dict[str, Memory]:
    store = services().workspace.store
    return {
        f"{pair} {name}": Memory(pair, name) for pair in services().pairs() for name in names_of(store, pair)
    }


def _back_to(user_id: int) -> ResponseReturnValue:
    return redirect(url_for(".user", user_id=user_id), 303)
