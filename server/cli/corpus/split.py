import math
from contextlib import suppress
from pathlib import Path

import click

from server.cli.options import INPUT_FILE, OUTPUT_FOLDER, json_option, languages_option
from server.cli.output import echo_json, progress_bar
from server.printing import counted, one_line
from server.usecases.corpus.files import CorpusFiles
from server.usecases.corpus.split import (
    EMPTY,
    LEAK,
    LEFT_OUT,
    LEFT_OUT_FILE,
    NEAR_DUPLICATE,
    PARTS,
    Split,
    SplitOptions,
    split_corpus,
)
from tmx.exchange.corpus_files import WRITTEN_ENDINGS
from tmx.exchange.languages import Languages

_REASONS = {
    NEAR_DUPLICATE: "with a near-duplicate in another part",
    LEAK: "synthetic and like a held-out pair",
    EMPTY: "without both sides",
}


def _size(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    with suppress(ValueError):
        size = float(text.replace("%", "")) / (100 if "%" in text else 1)
        # `1.000` is a thousand to some and one to others.
        if 0 <= size < 1 or (text.isdecimal() and size < math.inf):
            return size
    raise click.BadParameter(f"{text!r} is neither a number of rows, such as 2000, nor a share, such as 5%")


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=INPUT_FILE)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FOLDER",
    type=OUTPUT_FOLDER,
    help="Where train, dev and test go.",
)
@languages_option
@click.option("--dev", metavar="SIZE", callback=_size, help="Rows, or a share; by default 5%, at most 2000.")
@click.option("--test", metavar="SIZE", callback=_size, help="The same.")
@click.option("--seed", type=int, default=SplitOptions.seed, show_default=True)
@click.option("--document-column", metavar="NAME", help="If it is not doc or document.")
@click.option("--ignore-documents", is_flag=True, help="Split by row.")
@click.option(
    "--format",
    "format_",
    type=click.Choice([ending[1:] for ending in WRITTEN_ENDINGS], False),
    help="By default tmx for TMX, else tsv.",
)
@json_option
def split(
    corpora: tuple[Path, ...],
    output: Path,
    languages: Languages | None,
    dev: float | None,
    test: float | None,
    seed: int,
    document_column: str | None,
    ignore_documents: bool,
    format_: str | None,
    as_json: bool,
) -> None:
    """Part a corpus into train, dev and test: by document, with no near-duplicates across them."""
    options = SplitOptions(dev, test, seed, document_column and document_column.lower(), not ignore_documents)
    ending = f".{format_ or ('tmx' if corpora[0].suffix.lower() == '.tmx' else 'tsv')}"
    with progress_bar() as progress:
        result = split_corpus(CorpusFiles(corpora, languages), options, output, ending, progress)
    if as_json:
        counts = {name: value for name, value in result._asdict().items() if name != "rows"}
        left_out = {reason: result.rows[reason] for reason in LEFT_OUT}
        echo_json({part: result.rows[part] for part in PARTS} | {"left_out": left_out} | counts)
    else:
        _print(result, output, ending, options)


def _print(result: Split, folder: Path, ending: str, options: SplitOptions) -> None:
    for part in PARTS:
        click.echo(one_line(f"{folder / part}{ending}: {counted(result.rows[part], 'row')}"))
    if left_out := [f"{result.rows[why]:,} {said}" for why, said in _REASONS.items() if result.rows[why]]:
        click.echo(one_line(f"{folder / LEFT_OUT_FILE}: {', '.join(left_out)}"))
    if result.documents:
        click.echo(f"No two parts share one of the {counted(result.documents, 'document')}.")
    if result.without_document and options.by_document:
        click.echo(f"Without a document, and so split one by one: {counted(result.without_document, 'row')}.")
    if result.synthetic:
        click.echo(f"Train has {counted(result.synthetic, 'synthetic pair')}; dev and test have none.")
