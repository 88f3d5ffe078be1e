import io
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from nmt.engine.search import MAX_BEAM, SearchSettings
from nmt.fusion.settings import FusionSettings
from server.cli.options import (
    OUTPUT_FILE,
    echo_json,
    gate_option,
    json_option,
    languages_option,
    lm_option,
    memory_option,
    model_option,
    progress_bar,
)
from server.models import COMMAND_BATCH_SCALE, Models
from server.settings import Settings
from server.usecases.translate import Offer
from server.usecases.translate_document import FileJob, translate_document
from server.workspace import Workspace
from tmx.atomic import replacing
from tmx.documents.document import Document, Unit
from tmx.documents.reading import open_document
from tmx.documents.text import TextDocument, decode_text
from tmx.exchange.languages import Languages, languages_of

_STANDARD_STREAM = Path("-")
_STANDARD_INPUT = "standard input"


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
    as_json: bool,
) -> None:
    """Fill the empty segments of an XLIFF or PO file, or translate text line by line.

    IN may be - for text on standard input.
    """
    document = _read(source)
    languages = languages_of(
        document, _STANDARD_INPUT if source == _STANDARD_STREAM else str(source), languages
    )
    job = FileJob(document, source.name, languages, memory, plain)
    settings = Settings.from_environment()
    search = SearchSettings(beam, batch_scale=COMMAND_BATCH_SCALE)
    fusion = None if plain else FusionSettings(gate, lm)
    with (
        _destination(output, as_json) as stream,
        progress_bar() as progress,
        closing(Workspace(settings)) as workspace,
        closing(Models(settings, model, progress, search, fusion)) as models,
    ):
        filled = translate_document(
            workspace,
            models,
            job,
            deliver=lambda content: (stream.write(content), stream.flush()),
            progress=lambda done, total: progress("", done, total),
        )
    _report(filled, len(document.units), _model_of(filled) or models.name(languages.pair), as_json)


def _model_of(filled: Sequence[tuple[Unit, Offer]]) -> str:
    return next((offer.suggestion.engine for _, offer in filled if offer.suggestion.engine), "")


def _read(source: Path) -> Document:
    if source != _STANDARD_STREAM:
        return open_document(source)
    return TextDocument(decode_text(sys.stdin.buffer.read(), _STANDARD_INPUT))


@contextmanager
def _destination(output: Path | None, as_json: bool) -> Iterator[BinaryIO]:
    if output not in (None, _STANDARD_STREAM):
        with replacing(output) as stream:
            yield stream
    else:
        yield io.BytesIO() if as_json else sys.stdout.buffer


def _report(filled: Sequence[tuple[Unit, Offer]], total: int, model: str, as_json: bool) -> None:
    origins = Counter(offer.suggestion.origin for _, offer in filled)
    counts = {origin: origins[origin] for origin in ("mt", "memory", "copy")} | {"left": total - len(filled)}
    if as_json:
        segments = [
            {
                "place": unit.place,
                "source": str(unit.source),
                "text": str(offer.suggestion.target),
                "origin": offer.suggestion.origin,
                "warnings": offer.warnings,
            }
            for unit, offer in filled
        ]
        echo_json({"model": model, "counts": counts, "segments": segments})
        return
    for unit, offer in filled:
        for warning in offer.warnings:
            click.echo(f"Segment {unit.place}: {warning}", err=True)
    summary = "{mt} translated, {memory} from the memory, {copy} copied, {left} left as they were"
    click.echo(summary.format_map(counts), err=True)
