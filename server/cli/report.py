import json
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import click

from lang.codes import Pair
from server.cli.options import echo_json, json_option, memory_option, pair_option
from server.cli.report_text import counted, one_line, print_csv, print_table
from server.settings import Settings
from server.usecases.memories import choose_memories
from server.usecases.report import GROUPS, SEGMENT_FIELDS, segment_efforts, summarise
from server.workspace import Workspace

_FIGURES = ("ter", "stored", "scored", "source_words", "edits", "reference_length", "seconds")


@click.command()
@click.option("--segments", "by_segment", is_flag=True, help="List each segment with its TER.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
@pair_option
@memory_option
def report(by_segment: bool, as_json: bool, as_csv: bool, pair: Pair | None, memory: str | None) -> None:
    """Show how much was edited, by file, translator, model and week."""
    if as_json and as_csv:
        raise click.UsageError("choose either --json or --csv")
    with closing(Workspace(Settings.from_environment())) as workspace:
        memories = choose_memories(workspace, pair, memory)
        summary = summarise(workspace, memories)
        segments = segment_efforts(workspace, memories)
        if as_json and by_segment:
            _stream_json(summary, segments)
        elif as_json:
            echo_json(summary)
        elif as_csv and by_segment:
            print_csv(SEGMENT_FIELDS, ([segment[field] for field in SEGMENT_FIELDS] for segment in segments))
        elif as_csv:
            rows = [row for section in _sections(summary) for row in section]
            print_csv(
                ("by", "name", *_FIGURES), ([by, name, *map(row.get, _FIGURES)] for by, name, row in rows)
            )
        elif not summary["stored"]:
            click.echo("Nothing has been learned yet. Hand a corrected file back with `tashih learn FILE`.")
        else:
            if by_segment:
                _print_segments(segments)
            _print_summary(summary)


def _sections(summary: dict[str, Any]) -> list[list[tuple[str, str | None, dict[str, Any]]]]:
    groups = [[(field, row[field], row) for row in summary[group]] for group, field in GROUPS.items()]
    return [*groups, [("all", None, summary)]]


def _stream_json(summary: dict[str, Any], segments: Iterator[dict[str, Any]]) -> None:
    sys.stdout.write(json.dumps(summary, ensure_ascii=False).removesuffix("}") + ', "segments": [')
    for index, segment in enumerate(segments):
        sys.stdout.write((", " if index else "") + json.dumps(segment, ensure_ascii=False))
    sys.stdout.write("]}\n")


def _print_segments(segments: Iterator[dict[str, Any]]) -> None:
    """One text under the other, where the eye can compare them."""
    width = max(shutil.get_terminal_size((120, 0)).columns, 40)
    print("  TER")
    for segment in segments:
        ter = _rate(segment["ter"])
        for label in ("source", "mt", "target"):
            if segment[label] is not None:
                lead = f"{ter:>5}  {label:<8}"
                text = one_line(segment[label])
                print(textwrap.fill(text, width, initial_indent=lead, subsequent_indent=" " * len(lead)))
                ter = ""
        print()


def _print_summary(summary: dict[str, Any]) -> None:
    sections = [
        [
            (
                by,
                "" if by == "all" else name or "(none)",
                *(f"{row[n]:,}" for n in ("stored", "scored", "edits")),
                _rate(row["ter"]),
            )
            for by, name, row in section
        ]
        for section in _sections(summary)
    ]
    print_table(("By", "Name", "Segments", "Scored", "Edits", "TER"), sections, text_columns=2)
    if unscored := summary["stored"] - summary["scored"]:
        click.echo(f"No starting text, and so no TER, is known for {counted(unscored, 'segment')}.")


def _rate(ter: float | None) -> str:
    return "-" if ter is None else f"{ter:.1f}"
