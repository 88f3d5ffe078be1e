from dataclasses import asdict
from pathlib import Path

import click

from server.cli.options import INPUT_FILE, OUTPUT_FILE, json_option
from server.cli.output import echo_json
from server.cli.results import destination
from server.usecases.manuscripts import merge_manuscript
from server.usecases.outputs import keep_inputs
from tmx.documents.reading import MANUSCRIPT_ENDINGS, XLIFF_ENDINGS
from tmx.errors import InputError
from tmx.manuscripts.merging import EditedXliff, Merged

_LISTED = 10


@click.command()
@click.argument("files", metavar="XLIFF [MANUSCRIPT]", nargs=-1, required=True, type=INPUT_FILE)
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write here instead of to standard output.")
@json_option
def merge(files: tuple[Path, ...], output: Path | None, as_json: bool) -> None:
    """Put a post-edited XLIFF file back into a copy of the manuscript that it was extracted from.

    MANUSCRIPT need not be given if it lies beside the XLIFF, under the name that it had.
    """
    xliff, *others = sorted(files, key=lambda path: path.suffix.lower() not in XLIFF_ENDINGS)
    if len(others) > 1 or xliff.suffix.lower() not in XLIFF_ENDINGS:
        raise click.UsageError(f"give one XLIFF file ({', '.join(XLIFF_ENDINGS)}) and at most one manuscript")
    edited = EditedXliff(xliff)
    manuscript = others[0] if others else xliff.parent / edited.original
    if not others and not (manuscript.suffix.lower() in MANUSCRIPT_ENDINGS and manuscript.is_file()):
        raise InputError(f"{xliff}: its manuscript {edited.original!r} is not beside it; name that file too")
    keep_inputs([output], [manuscript, xliff])
    content, merged = merge_manuscript(edited, manuscript)
    with destination(output, as_json, manuscript.suffix) as stream:
        stream.write(content)
    _report(merged, as_json)


def _report(merged: Merged, as_json: bool) -> None:
    places = asdict(merged)
    counts = {outcome: len(found) for outcome, found in places.items()}
    if as_json:
        echo_json({"counts": counts, "places": places})
        return
    for place in merged.broken_tags:
        click.echo(f"Segment {place}: Its tags were broken, and have been mended; check them.", err=True)
    if merged.untranslated:
        more = ", …" * (len(merged.untranslated) > _LISTED)
        click.echo(f"Untranslated: {', '.join(merged.untranslated[:_LISTED])}{more}", err=True)
    summary = (
        "{translated} merged ({unconfirmed} unconfirmed, {broken_tags} with broken tags), "
        "{untranslated} left untranslated"
    )
    click.echo(summary.format_map(counts), err=True)
