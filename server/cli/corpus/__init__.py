"""`tashih corpus`: the commands that make a parallel corpus."""

import click

from server.cli.lazy import LazyCommands

SUBCOMMANDS = ("align", "clean", "split", "augment")


@click.group(cls=LazyCommands, modules={name: f"server.cli.corpus.{name}" for name in SUBCOMMANDS})
def corpus() -> None:
    """Align documents, and clean, split or augment a parallel corpus."""
