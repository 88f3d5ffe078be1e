import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from server.cli.options import (
    INPUT_FILE,
    echo_json,
    json_option,
    languages_option,
    memory_option,
    progress_bar,
)
from server.cli.report_text import counted, one_line
from server.settings import Settings
from server.usecases.learn import Learned, learn_files
from server.workspace import Workspace
from tmx.exchange.languages import Languages
from tmx.store.entry import Skip

_REASONS = {
    Skip.KNOWN: "already known",
    Skip.UNTOUCHED: "neither edited nor confirmed",
    Skip.DRAFT: "in draft",
    Skip.REJECTED: "rejected",
    Skip.LOCKED: "locked",
    Skip.EMPTY: "empty",
    Skip.OTHER_LANGUAGES: "in other languages",
}


@click.command()
@click.argument("files", nargs=-1, required=True, type=INPUT_FILE)
@languages_option
@memory_option
@json_option
def learn(files: tuple[Path, ...], languages: Languages | None, memory: str | None, as_json: bool) -> None:
    """Store post-edited XLIFF or PO, TMX, or TSV or CSV with columns source, target and optionally mt."""
    with closing(Workspace(Settings.from_environment())) as workspace, progress_bar() as progress:
        # Into a log goes only the outcome, so that a failure is one line.
        results = learn_files(workspace, files, languages, memory, progress if sys.stderr.isatty() else None)
    if as_json:
        echo_json(
            {
                "learned": sum(result.stored.added for result in results),
                "skipped": _by_reason(sum((result.skipped for result in results), Counter())),
                "files": [_as_data(result) for result in results],
            }
        )
    else:
        for result in results:
            click.echo(one_line(_as_sentence(result)))


def _by_reason(skipped: Counter[Skip]) -> dict[str, int]:
    return {reason: skipped[reason] for reason in Skip}


def _as_data(result: Learned) -> dict[str, object]:
    return {
        "file": click.format_filename(result.path),
        "pair": str(result.stored.memory.pair),
        "memory": result.stored.memory.name,
        "import": result.stored.id,
        "learned": result.stored.added,
        "skipped": _by_reason(result.skipped),
    }


def _as_sentence(result: Learned) -> str:
    stored = result.stored
    sentence = f"{result.path}: learned {counted(stored.added, 'segment')}"
    if stored.id is not None:
        sentence += f" into {stored.memory} as import {stored.id}"
    skipped = [
        f"{result.skipped[reason]:,} {said}" for reason, said in _REASONS.items() if result.skipped[reason]
    ]
    return f"{sentence}; skipped {', '.join(skipped)}" if skipped else sentence
