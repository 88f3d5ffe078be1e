"""The entry point: finds the subcommand, and turns a failure into one line and exit status 2."""

import io
import os
import sys
from typing import NoReturn

import click

from lang.codes import LanguageError
from nmt.errors import ModelError
from server.cli.lazy import LazyCommands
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
    "restore",
    "doctor",
    "corpus",
    "omegat",
)


@click.group(cls=LazyCommands, modules={name: f"server.cli.{name}" for name in COMMANDS})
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
