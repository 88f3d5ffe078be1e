import sys
from contextlib import closing

import click

from lang.codes import Pair
from server.cli.options import json_option, memory_option, pair_option
from server.cli.output import echo_json
from server.cli.tables import print_table
from server.settings import Settings
from server.usecases.memories import choose_memory, choose_named
from server.usecases.signing_in import hash_of
from server.usecases.users import described_tokens, described_users, references_lacking
from server.workspace import Workspace
from tmx.errors import InputError, NotFound
from tmx.store.accounts.credentials import Kind, issue, revoke_token, tokens_of
from tmx.store.accounts.rights import Right, grants_by_user, set_rights
from tmx.store.accounts.users import User, add_user, change_user, find_user, remove_user, set_password_hash
from tmx.store.memories import Memory

_name_argument = click.argument("name")


@click.group()
@click.pass_context
def user(context: click.Context) -> None:
    """Add users, and give them passwords, tokens and rights."""
    context.obj = context.with_resource(closing(Workspace(Settings.from_environment())))


@user.command()
@_name_argument
@click.option("--admin", is_flag=True, help="May do everything, in every memory.")
@click.option("--no-password", is_flag=True, help="For a program, which needs only a token.")
@click.pass_obj
def add(workspace: Workspace, name: str, admin: bool, no_password: bool) -> None:
    """Add a user. The password is asked for, or is the first line of standard input."""
    added = add_user(workspace.store, name, None if no_password else _asked_hash(), admin)
    then = ", an admin." if admin else ". `tashih user grant` opens a memory to them."
    click.echo(f"Added {added.name}{then}")


@user.command("list")
@json_option
@click.pass_obj
def list_users(workspace: Workspace, as_json: bool) -> None:
    """List users with their rights."""
    users = described_users(workspace.store)
    if as_json:
        return echo_json({"users": users})
    if not users:
        return click.echo("There is no user yet but the owner; `tashih user add NAME` adds one.")
    rows = [
        (
            one["name"],
            "disabled" if one["disabled"] else "admin" if one["admin"] else "user",
            "; ".join(
                "{right} {memory} ({pair})".format(**held) + ("" if held["in_force"] else ", not in force")
                for held in one["rights"]
            ),
            len(one["tokens"]),
        )
        for one in users
    ]
    return print_table(("Name", "Role", "Rights", "Tokens"), [rows], text_columns=3)


@user.command()
@_name_argument
@click.pass_obj
def remove(workspace: Workspace, name: str) -> None:
    """Remove a user, with their tokens and rights. Their post-edits stay."""
    remove_user(workspace.store, found := find_user(workspace.store, name))
    click.echo(f"Removed {found.name}.")


@user.command()
@_name_argument
@click.pass_obj
def password(workspace: Workspace, name: str) -> None:
    """Set a password, which is asked for or is the first line of standard input."""
    set_password_hash(workspace.store, found := find_user(workspace.store, name), _asked_hash())
    click.echo(f"{found.name} has a new password, and is signed out everywhere.")


@user.command("set")
@_name_argument
@click.option("--admin/--no-admin", default=None, help="Whether they may do everything.")
@click.option(
    "--disabled/--enabled", default=None, help="A disabled user's password and tokens open nothing."
)
@click.pass_obj
def configure(workspace: Workspace, name: str, admin: bool | None, disabled: bool | None) -> None:
    """Make a user an admin or not, or disable them."""
    if admin is None and disabled is None:
        raise click.UsageError("give --admin, --no-admin, --disabled or --enabled")
    change_user(workspace.store, find_user(workspace.store, name), admin, disabled)
    now = find_user(workspace.store, name)
    click.echo(f"{now.name} is {'an admin' if now.is_admin else 'a user'}{', disabled' * now.disabled}.")


@user.command()
@_name_argument
@click.argument("right", type=click.Choice(Right, case_sensitive=False))
@memory_option
@pair_option
@click.pass_obj
def grant(workspace: Workspace, name: str, right: Right, memory: str | None, pair: Pair | None) -> None:
    """Let a user read, write or review a memory, in place of any right that they had to it."""
    found, chosen = find_user(workspace.store, name), _memory(workspace, pair, memory)
    set_rights(workspace.store, found, {chosen: right})
    click.echo(f"{found.name} may {right} {chosen}.")
    _say_what_is_not_in_force(workspace, found)


@user.command()
@_name_argument
@memory_option
@pair_option
@click.pass_obj
def revoke(workspace: Workspace, name: str, memory: str | None, pair: Pair | None) -> None:
    """Take away a user's right to a memory."""
    found, chosen = find_user(workspace.store, name), _memory(workspace, pair, memory)
    if chosen not in grants_by_user(workspace.store)[found.id]:
        raise NotFound(f"{found.name} has been granted no right to {chosen}; see `tashih user list`")
    set_rights(workspace.store, found, {chosen: None})
    click.echo(f"{found.name} no longer has a right to {chosen}.")
    _say_what_is_not_in_force(workspace, found)


@user.group()
def token() -> None:
    """Make, list and revoke a user's tokens, for OmegaT and other programs."""


@token.command("add")
@_name_argument
@click.option("--label", default="", help="What it is for.")
@click.pass_obj
def add_token(workspace: Workspace, name: str, label: str) -> None:
    """Print a new token. It cannot be shown again."""
    click.echo(issue(workspace.store, Kind.TOKEN, find_user(workspace.store, name), label))


@token.command("list")
@_name_argument
@json_option
@click.pass_obj
def list_tokens(workspace: Workspace, name: str, as_json: bool) -> None:
    """List a user's tokens."""
    found = find_user(workspace.store, name)
    if as_json:
        echo_json({"tokens": described_tokens(workspace.store, found)})
    elif tokens := tokens_of(workspace.store, found):
        rows = [(one.id, one.label, f"{one.created_at.astimezone():%Y-%m-%d %H:%M}") for one in tokens]
        print_table(("Token", "Label", "Made"), [rows], text_columns=3)
    else:
        click.echo(f"{found.name} has no token; `tashih user token add` makes one.")


@token.command("revoke")
@_name_argument
@click.argument("token_id", metavar="NUMBER", type=int)
@click.pass_obj
def withdraw_token(workspace: Workspace, name: str, token_id: int) -> None:
    """Revoke the token that `list` shows under this number."""
    revoke_token(workspace.store, find_user(workspace.store, name), token_id)
    click.echo(f"Revoked token {token_id}.")


def _asked_hash() -> str:
    """Never from an option, which other users of the machine could see."""
    if sys.stdin.isatty():
        return hash_of(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    line = sys.stdin.buffer.readline().decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
    if not line:
        raise InputError("no password: give it as the first line of standard input, or use a terminal")
    return hash_of(line)


def _memory(workspace: Workspace, pair: Pair | None, name: str | None) -> Memory:
    return choose_memory(workspace, pair, None) if name is None else choose_named(workspace, pair, name)


def _say_what_is_not_in_force(workspace: Workspace, found: User) -> None:
    if found.is_admin:
        click.echo("As an admin, they may still do everything.")
        return
    grants = grants_by_user(workspace.store)[found.id]
    for memory, names in references_lacking(workspace.store, grants).items():
        click.echo(f"{memory} is closed to them until they may also read its references: {', '.join(names)}.")
