import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click

from lang.codes import Pair
from server.cli.options import (
    INPUT_FILE,
    OUTPUT_FILE,
    json_option,
    languages_option,
    memory_option,
    pair_option,
)
from server.cli.output import echo_json
from server.cli.tables import print_table
from server.memory_wording import what_was_added
from server.printing import counted, one_line, print_csv
from server.settings import Settings
from server.usecases.glossary import (
    Added,
    add_glossaries,
    export_glossary,
    list_glossary,
    remove_from_glossary,
    suggest_terms,
)
from server.usecases.loaded_glossary import Shown
from server.usecases.memories import choose_memories, choose_memory
from server.workspace import Workspace
from tmx.exchange.languages import Languages
from tmx.glossary.reading import Skipped

_LONGEST_TABLE = 1000
"""Rows. Laying out a longer one takes seconds."""


@click.group()
@click.pass_context
def glossary(context: click.Context) -> None:
    """Keep the terms that a memory's suggestions must use, or must not."""
    context.obj = context.with_resource(closing(Workspace(Settings.from_environment())))


@glossary.command()
@click.argument("files", nargs=-1, required=True, type=INPUT_FILE)
@languages_option
@memory_option
@json_option
@click.pass_obj
def add(
    workspace: Workspace,
    files: tuple[Path, ...],
    languages: Languages | None,
    memory: str | None,
    as_json: bool,
) -> None:
    """Add the terms of TBX, CSV, TSV or XLSX files, or of OmegaT's text glossaries."""
    results = add_glossaries(workspace, files, languages, memory)
    if as_json:
        echo_json(
            {
                "added": sum(result.added for result in results),
                "pair": str(results[0].memory.pair),
                "memory": results[0].memory.name,
                "files": [_as_data(result) for result in results],
            }
        )
    else:
        for result in results:
            click.echo(one_line(f"{result.path}: {what_was_added(result)}"))


@glossary.command("list")
@pair_option
@memory_option
@json_option
@click.pass_obj
def list_terms(workspace: Workspace, pair: Pair | None, memory: str | None, as_json: bool) -> None:
    """Show a memory's terms. Into a file or a pipe goes CSV, which `add` reads back."""
    has_memory = bool(choose_memories(workspace, pair, memory))
    shown = list_glossary(workspace, choose_memory(workspace, pair, memory)) if has_memory else []
    if as_json:
        echo_json({"terms": [{**one._asdict(), "deprecated": one.status == "deprecated"} for one in shown]})
    elif shown:
        _print_rows(Shown._fields, shown, text_columns=4)
    else:
        click.echo("No terms yet. `tashih glossary add FILE` adds some.", err=True)


@glossary.command()
@click.argument("out", type=OUTPUT_FILE)
@pair_option
@memory_option
@json_option
@click.pass_obj
def export(workspace: Workspace, out: Path, pair: Pair | None, memory: str | None, as_json: bool) -> None:
    """Write a memory's terms to OUT, as TBX, CSV or TSV by its ending."""
    count = export_glossary(workspace, choose_memory(workspace, pair, memory), out)
    if as_json:
        echo_json({"file": click.format_filename(out), "terms": count})
    else:
        click.echo(one_line(f"{out}: wrote {counted(count, 'term')}"))


@glossary.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--target", metavar="TEXT", help="Only this translation.")
@click.option("--file", metavar="NAME", help="What a file of this name added.")
@click.option("--all", "everything", is_flag=True, help="The whole glossary.")
@pair_option
@memory_option
@json_option
@click.pass_obj
def remove(
    workspace: Workspace,
    sources: tuple[str, ...],
    target: str | None,
    file: str | None,
    everything: bool,
    pair: Pair | None,
    memory: str | None,
    as_json: bool,
) -> None:
    """Remove source terms with their translations, or what one file added."""
    if everything == bool(sources or target is not None or file is not None):
        raise click.UsageError("say what to remove with SOURCE terms, --target or --file, or else with --all")
    chosen = choose_memory(workspace, pair, memory)
    count = remove_from_glossary(workspace, chosen, sources, target, file)
    if as_json:
        echo_json({"removed": count})
    else:
        click.echo(f"Removed {counted(count, 'term')} from {chosen}.")


@glossary.command()
@click.option(
    "--min-count",
    default=2,
    type=click.IntRange(min=2),
    show_default=True,
    help="In how many segments a correction must have been made.",
)
@pair_option
@memory_option
@json_option
@click.pass_obj
def suggest(
    workspace: Workspace, min_count: int, pair: Pair | None, memory: str | None, as_json: bool
) -> None:
    """List the corrections that translators keep making. Into a file goes CSV, which `add` reads back."""
    chosen = choose_memory(workspace, pair, memory)
    headings = "source", "target", "mt", "count", "segments"
    rows = suggest_terms(workspace, chosen, min_count)
    if as_json:
        echo_json({"suggestions": [dict(zip(headings, row, strict=True)) for row in rows]})
    elif rows:
        _print_rows(headings, rows, text_columns=3)
    else:
        click.echo(
            f"No term that the glossary lacks has been corrected {min_count} times in {chosen}.", err=True
        )


def _print_rows(headings: Sequence[str], rows: Sequence[Sequence[object]], text_columns: int) -> None:
    if sys.stdout.isatty() and len(rows) <= _LONGEST_TABLE:
        print_table(headings, [rows], text_columns)
    else:
        print_csv(headings, rows)


def _as_data(result: Added) -> dict[str, object]:
    skipped = {"known": result.known, "still_deprecated": len(result.still_deprecated)}
    return {
        "file": click.format_filename(result.path),
        "added": result.added,
        "deprecated": result.deprecated,
        "skipped": skipped | {reason: result.skipped[reason] for reason in Skipped},
    }
