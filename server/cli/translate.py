import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import get_args

import click

from nmt.engine.search import MAX_BEAM, SearchSettings
from nmt.fusion.settings import FusionSettings
from server.cli.options import (
    OUTPUT_FILE,
    gate_option,
    json_option,
    languages_option,
    lm_option,
    memory_option,
    model_option,
)
from server.cli.output import echo_json, progress_bar
from server.cli.results import STANDARD_STREAM, destination
from server.models import COMMAND_BATCH_SCALE, Models
from server.settings import Settings
from server.usecases.outputs import keep_inputs
from server.usecases.starting_texts import Replace
from server.usecases.translation.document import FileJob, FilledFile, translate_document
from server.workspace import Workspace
from tmx.documents.document import Document, Status
from tmx.documents.in_memory import as_path
from tmx.documents.reading import MANUSCRIPT_ENDINGS, open_document
from tmx.exchange.languages import Languages, languages_of
from tmx.limits import MAX_BYTES

_FEW_SEGMENTS = 10
_STANDARD_INPUT = "standard input"
_LEFT = {
    Status.LOCKED: "locked or without text",
    Status.DRAFT: "in draft",
    Status.UNMARKED: "filled but unmarked",
    Status.REJECTED: "rejected",
    Status.CONFIRMED: "confirmed",
    Status.REVIEWED: "reviewed",
}


@click.command()
@click.argument(
    "source", metavar="IN", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write here instead of to standard output.")
@languages_option
@memory_option
@model_option
@lm_option
@gate_option
@click.option(
    "--beam",
    type=click.IntRange(1, MAX_BEAM),
    default=SearchSettings.beam,
    show_default=True,
    help="How many translations the search keeps.",
)
@click.option("--plain", is_flag=True, help="The base model alone: no memory, gate or language model.")
@click.option(
    "--replace",
    type=click.Choice(get_args(Replace), case_sensitive=False),
    help="Also redo another engine's unconfirmed output (mt), or all drafts that nobody has edited.",
)
@click.option("--no-notes", is_flag=True, help="Leave none of Tashih's alt-trans or notes in the file.")
@json_option
def translate(
    source: Path,
    output: Path | None,
    languages: Languages | None,
    memory: str | None,
    model: str | None,
    lm: str | None,
    gate: str,
    beam: int,
    plain: bool,
    replace: Replace | None,
    no_notes: bool,
    as_json: bool,
) -> None:
    """Fill the empty segments of an XLIFF or PO file, or translate DOCX, Markdown or text.

    IN may be - for text on standard input, one segment a line.
    """
    if source.suffix.lower() in MANUSCRIPT_ENDINGS:
        keep_inputs([output], [source])
    document = _read(source, languages)
    languages = languages_of(
        document, _STANDARD_INPUT if source == STANDARD_STREAM else str(source), languages
    )
    job = FileJob(document, source.name, languages, memory, plain, replace, not no_notes)
    settings = Settings.from_environment()
    if len(document.units) > _FEW_SEGMENTS:
        # Imported here because a short text has no use for it.
        from server.jobs.priority import give_way_to_server

        give_way_to_server(settings.home)
    search = SearchSettings(beam, batch_scale=COMMAND_BATCH_SCALE)
    fusion = None if plain else FusionSettings(gate, lm)
    with (
        destination(output, as_json, source.suffix) as stream,
        progress_bar() as progress,
        closing(Workspace(settings)) as workspace,
        closing(Models(settings, model, progress, search, fusion)) as models,
    ):
        translated = translate_document(
            workspace,
            models,
            job,
            deliver=lambda content: (stream.write(content), stream.flush()),
            progress=lambda done, total: progress("", done, total),
        )
    _report(translated, as_json)


def _read(source: Path, languages: Languages | None) -> Document:
    if source != STANDARD_STREAM:
        return open_document(source, languages)
    return open_document(as_path(_STANDARD_INPUT, sys.stdin.buffer.read(MAX_BYTES + 1)))


def _report(translated: FilledFile, as_json: bool) -> None:
    filled, left = translated.filled, translated.left
    origins = Counter(suggestion.origin for _, suggestion in filled)
    counts = {origin: origins[origin] for origin in ("mt", "memory", "copy")} | {"left": left.total()}
    replaced = sum(unit.status is not Status.EMPTY for unit, _ in filled)
    if as_json:
        segments = [
            {
                "place": unit.place,
                "source": str(unit.source),
                "text": str(suggestion.target),
                "origin": suggestion.origin,
                "warnings": suggestion.notes,
            }
            for unit, suggestion in filled
        ]
        by_reason = {"replaced": replaced, "left": {status: left[status] for status in _LEFT}}
        echo_json({"model": translated.model, "counts": counts, **by_reason, "segments": segments})
        return
    warnings = (f"Segment {unit.place}: {note}\n" for unit, suggestion in filled for note in suggestion.notes)
    click.echo("".join(warnings), err=True, nl=False)
    summary = "{mt} translated, {memory} from the memory, {copy} copied, {left} left as they were"
    if reasons := [f"{left[status]} {said}" for status, said in _LEFT.items() if left[status]]:
        summary += f" ({', '.join(reasons)})"
    click.echo(summary.format_map(counts) + (f"; {replaced} replaced" if replaced else ""), err=True)
