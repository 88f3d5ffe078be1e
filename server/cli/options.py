"""Options and output that several commands share."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from lang.codes import Pair

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)

pair_option = click.option(
    "--pair",
    metavar="SRC-TRG",
    callback=lambda _context, _option, text: None if text is None else Pair.parse(text),
    help="Languages, such as tr-en, where the file does not name them.",
)
memory_option = click.option("--memory", metavar="NAME", help="Needed once the pair has a second memory.")
model_option = click.option(
    "--model", metavar="NAME_OR_FOLDER", help="A Marian or T5 checkpoint, instead of the pair's default."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def echo_json(result: object) -> None:
    click.echo(json.dumps(result, ensure_ascii=False))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives `report(stage, done, total)`: a bar on a terminal, and a line for each named stage in a log."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", visible=False)

        def report(stage: str, done: int, total: int) -> None:
            if stage and not console.is_terminal and stage != bar.tasks[task].description:
                click.echo(stage, err=True)
            bar.update(task, description=stage, completed=done, total=total, visible=True)

        yield report
