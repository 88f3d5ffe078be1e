import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from server.cli.options import json_option, languages_option, memory_option
from server.cli.output import echo_json, progress_bar
from server.memory_wording import what_was_learned
from server.printing import one_line
from server.settings import Settings
from server.usecases.learning.learn import Learned, LearnOptions, learn_files
from server.workspace import Workspace
from tmx.exchange.languages import Languages
from tmx.store.entry import Skip

_LISTED = 20
_LISTED_CHARACTERS = 60
_FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("files", metavar="FILE_OR_FOLDER...", nargs=-1, required=True, type=_FILE_OR_FOLDER)
@languages_option
@memory_option
@click.option(
    "--before",
    metavar="ORIGINAL",
    type=_FILE_OR_FOLDER,
    help="The file as it was before editing, or a folder of them: its targets are the starting texts.",
)
@click.option("--no-teach", is_flag=True, help="Measure the editing, but teach the memory nothing.")
@click.option("--any-language", is_flag=True, help="Keep pairs that seem to be in the wrong language.")
@json_option
def learn(
    files: tuple[Path, ...],
    languages: Languages | None,
    memory: str | None,
    before: Path | None,
    no_teach: bool,
    any_language: bool,
    as_json: bool,
) -> None:
    """Store post-edited XLIFF or PO, TMX, or TSV or CSV with columns source, target and optionally mt."""
    options = LearnOptions(before, not no_teach, any_language)
    passed_over: list[str] = []
    with closing(Workspace(Settings.from_environment())) as workspace, progress_bar() as progress:
        # Into a log goes only the outcome, so that a failure is one line.
        shown = progress if sys.stderr.isatty() else None
        results = learn_files(workspace, files, languages, memory, shown, options, passed_over.append)
    if as_json:
        echo_json(
            {
                **_counts(results),
                "files": [_as_data(result) for result in results],
                "passed_over": [click.format_filename(reason) for reason in passed_over],
            }
        )
        return
    for result in results:
        click.echo(one_line(f"{result.path}: {what_was_learned(result)}"))
        _list_set_aside(result)
    for reason in passed_over:
        click.echo(one_line(f"Passed over {reason}"))


def _counts(results: list[Learned]) -> dict[str, object]:
    skipped: Counter[Skip] = sum((result.skipped for result in results), Counter())
    return {
        "learned": sum(result.stored.added for result in results if result.stored.teaches),
        "measured_only": sum(result.stored.added for result in results if not result.stored.teaches),
        "skipped": {reason: skipped[reason] for reason in Skip},
        "dropped_characters": sum(result.dropped_characters for result in results),
    }


def _as_data(result: Learned) -> dict[str, object]:
    stored = result.stored
    return {
        "file": click.format_filename(result.path),
        "pair": str(stored.memory.pair),
        "memory": stored.memory.name,
        "import": stored.id,
        "pass": stored.hand_back and stored.hand_back.pass_number,
        **_counts([result]),
        "set_aside": [pair._asdict() for pair in result.set_aside],
    }


def _list_set_aside(result: Learned) -> None:
    for place, *texts in result.set_aside[:_LISTED]:
        source, target = (one_line(text) for text in texts)
        click.echo(f"  {one_line(place)}: {_cut(source)} | {_cut(target)}")
    if len(result.set_aside) > _LISTED:
        click.echo(f"  and {len(result.set_aside) - _LISTED:,} more, which --json lists")
    if result.set_aside:
        click.echo("  To keep these, learn the file again with --any-language.")


def _cut(text: str) -> str:
    return text if len(text) <= _LISTED_CHARACTERS else text[: _LISTED_CHARACTERS - 1] + "…"
