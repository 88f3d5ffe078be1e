"""What a command shows as it runs and when it ends: progress on standard error, and JSON."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import Progress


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
