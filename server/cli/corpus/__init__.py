"""`tashih corpus`: the commands that make a parallel corpus."""

import click

from server.cli.lazy import LazyCommands

SUBCOMMANDS = {
    "align": "Pair the sentences of a document and its translation.",
    "clean": "Drop duplicates, and pairs of the wrong length or language.",
    "split": "Part a corpus into train, dev and test.",
    "augment": "Make synthetic pairs, by substitution or back-translation.",
}


@click.group(cls=LazyCommands, package=__name__, summaries=SUBCOMMANDS)
def corpus() -> None:
    """Align documents, and clean, split or augment a parallel corpus."""
