"""`tashih corpus align`."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import click

from nmt.alignment.catalog import ENCODER, Method
from nmt.progress import Progress
from server.cli.corpus.align_page import page
from server.cli.options import INPUT_FILE, OUTPUT_FILE, json_option, languages_option
from server.cli.output import echo_json, progress_bar
from server.cli.results import STANDARD_STREAM, destination
from server.printing import counted, one_line, what_was_skipped
from server.settings import Settings
from server.usecases.alignment.align import (
    DOUBTFUL_BELOW,
    Aligned,
    AlignOptions,
    align_documents,
    detected_languages,
    sentence_pairs,
)
from server.usecases.alignment.learning import Stored, learn_aligned
from server.usecases.outputs import keep_inputs
from server.workspace import Workspace
from tmx.atomic import replacing
from tmx.errors import InputError
from tmx.exchange.corpus_files import Row, write_rows, written_ending
from tmx.exchange.languages import Languages
from tmx.segment import Segment
from tmx.store.memories import resolve_memory

_FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)
_LONG = 1000


@click.command()
@click.argument("source", type=_FILE_OR_FOLDER)
@click.argument("target", type=_FILE_OR_FOLDER)
@click.option("-o", "--output", type=OUTPUT_FILE, help="A .tsv, .tsv.gz or .tmx file; else TSV is printed.")
@languages_option
@click.option(
    "--method",
    type=click.Choice([method.value for method in Method], case_sensitive=False),
    help="By default combined, or lexical for a language that the encoder lacks.",
)
@click.option("--dictionary", type=INPUT_FILE, help="A glossary, or Hunalign's .dic file.")
@click.option("--encoder", default=ENCODER, metavar="NAME_OR_FOLDER", help="A copy of the sentence encoder.")
@click.option("--presplit", is_flag=True, help="The files are plain text with one sentence a line.")
@click.option("--learn", is_flag=True, help="Store the pairs in the language pair's memory.")
@click.option("--memory", metavar="NAME", help="Store the pairs in this memory.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    help=f"Leave out the pairs below it. By default {DOUBTFUL_BELOW} for a memory, and 0 for a file.",
)
@click.option("--html", type=OUTPUT_FILE, help="Also write a page that shows the doubtful links first.")
@json_option
def align(
    source: Path,
    target: Path,
    output: Path | None,
    languages: Languages | None,
    method: str | None,
    dictionary: Path | None,
    encoder: str,
    presplit: bool,
    learn: bool,
    memory: str | None,
    min_confidence: float | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Pair the sentences of a document and its translation, or of two folders of them.

    Documents are text, Word, Markdown or PDF. Those in folders are paired by name.
    """
    if source.is_dir() != target.is_dir():
        raise InputError(f"{source} and {target} must be two files or two folders")
    if html == STANDARD_STREAM:
        raise InputError("--html needs the name of a file")
    keep_inputs([output, html], [source, target, dictionary])
    ending = ".tsv" if output in (None, STANDARD_STREAM) else written_ending(output)
    learn = learn or memory is not None
    names_languages = learn or ending == ".tmx"
    languages = languages or detected_languages(source, target, presplit, must_be_sure=names_languages)
    options = AlignOptions(Method(method) if method else None, presplit, dictionary, encoder, names_languages)
    settings, stored, warnings = Settings.from_environment(), None, []

    def warn(warning: str) -> None:
        warnings.append(one_line(warning))
        print(f"tashih: warning: {warnings[-1]}", file=sys.stderr)

    # All is opened first, so that a wrong name is found before the long work.
    with ExitStack() as opened:
        workspace = opened.enter_context(closing(Workspace(settings)))
        into = resolve_memory(workspace.store, languages.pair, memory) if learn else None
        stream = opened.enter_context(destination(output, as_json or (learn and output is None), ending))
        view = opened.enter_context(replacing(html)) if html else None
        with progress_bar() as progress:
            shown = progress if sys.stderr.isatty() else partial(_logged, progress)
            aligned = align_documents(source, target, languages, options, settings.cache, shown, warn)
        table = io.BytesIO()
        write_rows(
            table, ending, languages, ["confidence", "doc"], lambda: _rows(aligned, min_confidence or 0)
        )
        stream.write(table.getvalue())
        if view:
            view.writelines(part.encode() for part in page(aligned, languages))
        if into:
            name = one_line(f"{source.resolve().name} + {target.resolve().name}")
            least = DOUBTFUL_BELOW if min_confidence is None else min_confidence
            stored = learn_aligned(workspace.store, into, name, aligned, languages, least)
    if as_json:
        documents = [_as_data(document, with_sentences=not presplit) for document in aligned]
        named = [{"name": one.name, **data} for one, data in zip(aligned, documents, strict=True)]
        result = {"documents": named, "warnings": warnings} if source.is_dir() else documents[0]
        echo_json(
            result | ({"import": stored.as_import.id, "learned": stored.as_import.added} if stored else {})
        )
        return
    click.echo(_summary(aligned, languages, min_confidence), err=not output or output == STANDARD_STREAM)
    if stored:
        click.echo(_as_sentence(stored), err=output == STANDARD_STREAM)


def _logged(progress: Progress, stage: str, done: int, total: int) -> None:
    """Into a log go only the long stages, so that bad input is one line."""
    if total >= _LONG or stage not in ("Reading", "Aligning"):
        progress(stage, done, total)


def _rows(aligned: Sequence[Aligned], least: float) -> Iterator[Row]:
    for document, link in sentence_pairs(aligned):
        if link.confidence >= least:
            source, target = (Segment.of([text]) for text in document.texts(link))
            yield Row(source, target, {"confidence": f"{link.confidence:.3f}", "doc": document.name})


def _as_data(document: Aligned, with_sentences: bool) -> dict[str, object]:
    data: dict[str, object] = {"links": [[list(link.source), list(link.target)] for link in document.links]}
    if with_sentences:
        confidences = [round(link.confidence, 3) for link in document.links]
        data |= {"confidences": confidences, "source": document.source, "target": document.target}
    return data


def _summary(aligned: Sequence[Aligned], languages: Languages, least: float | None) -> str:
    confidences = [link.confidence for _, link in sentence_pairs(aligned)]
    below = sum(confidence < (least or DOUBTFUL_BELOW) for confidence in confidences)
    documents = counted(sum(document.related for document in aligned), "document")
    fate = f"below {least} and left out" if least else "doubtful"
    return (
        f"Aligned {counted(len(confidences), 'pair')} in {documents}, {'-'.join(languages)}; {below:,} {fate}"
    )


def _as_sentence(stored: Stored) -> str:
    learned = stored.as_import
    sentence = f"Learned {counted(learned.added, 'pair')}"
    if learned.id is not None:
        sentence += f" into {learned.memory} as import {learned.id}"
    reasons = {
        "already known": learned.offered - learned.added,
        "doubtful": stored.doubtful,
        "in the wrong language": stored.wrong_language,
    }
    return sentence + what_was_skipped(reasons)
