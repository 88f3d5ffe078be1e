"""The entry point: finds the subcommand, and turns a failure into one line and exit status 2."""

import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from lang.codes import LanguageError
from nmt.errors import ModelError
from tmx.errors import InputError, StorageError

COMMANDS = (
    "translate",
    "extract",
    "merge",
    "learn",
    "memory",
    "glossary",
    "report",
    "train",
    "retrain",
    "models",
    "jobs",
    "replay",
    "score",
    "serve",
    "worker",
    "token",
    "user",
    "backup",
    "corpus",
    "omegat",
)


class LazyCommands(click.Group):
    """Imports only the subcommand that runs, since imports are most of a short command's time."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"server.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None


@click.group(cls=LazyCommands)
@click.version_option(package_name="tashih")
def tashih() -> None:
    """Machine translation that learns from every post-edit."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        sys.exit(tashih.main(prog_name="tashih", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message())
    except click.Abort:
        sys.exit(130)
    except (InputError, LanguageError, ModelError, StorageError) as error:
        _fail(str(error))
    except OSError as error:
        # If it is standard output that is full, Python would try it again at exit and fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(message: str) -> NoReturn:
    click.echo(f"tashih: {' '.join(message.splitlines())}", err=True)
    sys.exit(2)
