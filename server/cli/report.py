import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

import click

from lang.codes import Pair
from server.cli.bill.layout import cell_text
from server.cli.bill.output import ENDINGS, print_bill, save_bill, write_csv
from server.cli.options import OUTPUT_FILE, json_option, memory_option, pair_option
from server.cli.output import echo_json
from server.cli.tables import print_table
from server.printing import counted, one_line, print_csv
from server.settings import Settings
from server.usecases.effort.bill import Bands, Measure, bill_of
from server.usecases.effort.bill_finding import find_hand_back
from server.usecases.effort.report import GROUPS, SEGMENT_FIELDS, segment_efforts, summarise
from server.usecases.memories import choose_memories
from server.workspace import Workspace

_BANDS = "0,10,25,50"
_FIGURES = ("ter", "stored", "scored", "source_words", "edits", "reference_length", "seconds")


@click.command()
@click.argument("file", required=False)
@click.option("--segments", "by_segment", is_flag=True, help="List each segment with its TER.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write the bill to a .csv, .xlsx or .html file.")
@click.option("--bands", metavar="LIMITS", help=f"The upper limits of the bill's bands.  [default: {_BANDS}]")
@click.option(
    "--band-by",
    type=click.Choice(get_args(Measure), case_sensitive=False),
    help="What they limit.  [default: ter]",
)
@click.option(
    "--pass", "pass_number", type=click.IntRange(1), help="1 for the editor's bill, 2 for the reviser's."
)
@pair_option
@memory_option
def report(
    file: str | None,
    by_segment: bool,
    as_json: bool,
    as_csv: bool,
    output: Path | None,
    bands: str | None,
    band_by: Measure | None,
    pass_number: int | None,
    pair: Pair | None,
    memory: str | None,
) -> None:
    """Show how much was edited, by file, translator, model and week, or give the bill for one FILE."""
    if as_json and as_csv:
        raise click.UsageError("choose either --json or --csv")
    if output and output.suffix.lower() not in ENDINGS:
        raise click.UsageError(f"{output}: a bill ends in {', '.join(ENDINGS)}")
    if file is not None:
        bill = _bill(file, Bands.parse(bands or _BANDS, band_by or "ter"), pass_number, pair, memory)
        if output:
            save_bill(bill, output)
        _show_bill(bill, by_segment, as_json, as_csv)
    elif output or bands or band_by or pass_number:
        raise click.UsageError(
            "-o, --bands, --band-by and --pass are for one file's bill: tashih report FILE"
        )
    else:
        _show_all(by_segment, as_json, as_csv, pair, memory)


def _bill(
    file: str, bands: Bands, number: int | None, pair: Pair | None, memory: str | None
) -> dict[str, Any]:
    with closing(Workspace(Settings.from_environment())) as workspace:
        found = find_hand_back(workspace.store, file, pair, memory, number)
        bill = bill_of(workspace.store, found.file, found.hand_back, bands)
    if found.is_stale:
        click.echo(
            one_line(f"{file} is not as it was handed back; `tashih learn` updates its bill."), err=True
        )
    if len(found.passes) > 1 and number is None:
        click.echo(f"This is pass {bill['pass']} of {found.passes[-1]}; --pass gives another.", err=True)
    return bill


def _show_bill(bill: dict[str, Any], by_segment: bool, as_json: bool, as_csv: bool) -> None:
    if as_json:
        echo_json(bill)
    elif as_csv:
        write_csv(bill)
    else:
        if by_segment:
            _print_segments(bill["segments"])
        print_bill(bill)


def _show_all(by_segment: bool, as_json: bool, as_csv: bool, pair: Pair | None, memory: str | None) -> None:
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


def _print_segments(segments: Iterable[dict[str, Any]]) -> None:
    """One text under the other, where the eye can compare them."""
    width = max(shutil.get_terminal_size((120, 0)).columns, 40)
    print("  TER")
    for segment in segments:
        ter = cell_text(segment["ter"])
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
                cell_text(row["ter"]),
            )
            for by, name, row in section
        ]
        for section in _sections(summary)
    ]
    print_table(("By", "Name", "Segments", "Scored", "Edits", "TER"), sections, text_columns=2)
    if unscored := summary["stored"] - summary["scored"]:
        click.echo(f"No starting text, and so no TER, is known for {counted(unscored, 'segment')}.")
