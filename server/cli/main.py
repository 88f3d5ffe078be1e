"""The entry point: finds the subcommand, and turns a failure into one line and exit status 2."""

import atexit
import gc
import io
import os
import sys
from typing import NoReturn

import click

from lang.codes import LanguageError
from nmt.errors import ModelError
from server.cli.lazy import LazyCommands
from tmx.errors import InputError, StorageError

COMMANDS = {
    "translate": "Fill an XLIFF or PO file, or translate Word, Markdown or text.",
    "extract": "Make an XLIFF file of a Word or Markdown manuscript.",
    "merge": "Put a post-edited XLIFF file back into its manuscript.",
    "learn": "Store post-edited files, TMX or tables in a memory.",
    "memory": "Create, configure, list, export and erase memories.",
    "glossary": "Keep the terms that suggestions must use, or must avoid.",
    "report": "Show how much was edited, or make a file's bill.",
    "train": "Train a model from nothing.",
    "retrain": "Fine-tune on a memory, and serve the result if it is better.",
    "models": "List tuned models, choose one, and schedule retraining.",
    "jobs": "List retrainings, show a report, or cancel one.",
    "replay": "Measure the edits that learning would have saved.",
    "score": "Score translations against references.",
    "serve": "Serve the pages and the HTTP API.",
    "worker": "Run queued and scheduled retrainings.",
    "token": "Print the owner's token, or a link that signs in.",
    "user": "Add users, and give them passwords, tokens and rights.",
    "backup": "Copy all data into one file, also while serving.",
    "restore": "Fill an empty database from a backup.",
    "doctor": "Check the set-up, and say how to fix it.",
    "corpus": "Align documents, and clean, split or augment a corpus.",
    "omegat": "Install the plugin for OmegaT.",
}
_EPILOG = "`tashih COMMAND --help` gives a command's options. The manual is in the repository's docs/."
_STAYING = "serve", "worker"
_USUAL_THRESHOLD, _RARE_THRESHOLD = gc.get_threshold()[0], 50_000


@click.group(cls=LazyCommands, package="server.cli", summaries=COMMANDS, epilog=_EPILOG)
@click.version_option(package_name="tashih")
@click.pass_context
def tashih(context: click.Context) -> None:
    """Machine translation that learns from every post-edit."""
    if context.invoked_subcommand in _STAYING:
        gc.set_threshold(_USUAL_THRESHOLD)


def main() -> None:
    # Modules and files are lasting objects, which the collector would walk again and again, and at exit.
    gc.set_threshold(_RARE_THRESHOLD)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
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
