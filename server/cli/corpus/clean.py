import math
from dataclasses import replace
from pathlib import Path

import click

from nmt.corpus.filters import PRESETS, Reason
from server.cli.options import INPUT_FILE, OUTPUT_FILE, json_option, languages_option
from server.cli.output import echo_json, progress_bar
from server.cli.tables import print_table
from server.printing import counted, one_line
from server.usecases.corpus.clean import REASONS, Cleaned, clean_corpus
from server.usecases.corpus.files import CorpusFiles, check_outputs
from tmx.exchange.corpus_files import written_ending
from tmx.exchange.languages import Languages


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=INPUT_FILE)
@click.option("-o", "--output", required=True, type=OUTPUT_FILE, help="The pairs that are kept: TSV or TMX.")
@languages_option
@click.option("--rejects", type=OUTPUT_FILE, help="The others. By default OUTPUT.rejects.tsv, beside it.")
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS), False),
    default="default",
    help="paper: 20-400 characters, at most 150 apart, in lower case and without punctuation.",
)
@click.option("--min-length", type=click.IntRange(1), help="Of either side, in characters.")
@click.option("--max-length", type=click.IntRange(1), help="The same; by default 1,000.")
@click.option(
    "--max-ratio",
    type=click.FloatRange(1),
    help="A side may be this many times as long as the other, plus 20 characters; by default 2.",
)
@click.option("--max-difference", type=click.IntRange(0), help="Between the sides, in characters.")
@click.option("--any-language", is_flag=True, help="Keep pairs that seem in the wrong language or script.")
@json_option
def clean(
    corpora: tuple[Path, ...],
    output: Path,
    languages: Languages | None,
    rejects: Path | None,
    preset: str,
    min_length: int | None,
    max_length: int | None,
    max_ratio: float | None,
    max_difference: int | None,
    any_language: bool,
    as_json: bool,
) -> None:
    """Drop duplicates, untranslated rows, and pairs of the wrong language or length."""
    rules = PRESETS[preset]
    rules = replace(
        rules,
        shortest=min_length or rules.shortest,
        longest=max_length or rules.longest,
        greatest_ratio=max_ratio or rules.greatest_ratio,
        greatest_difference=rules.greatest_difference if max_difference is None else max_difference,
        checks_language=not any_language,
        checks_script=not any_language,
    )
    if math.isnan(rules.greatest_ratio):
        raise click.UsageError("--max-ratio must be a number")
    if rules.shortest > rules.longest:
        raise click.UsageError(
            f"no text has at least {rules.shortest} and at most {rules.longest} characters"
        )
    rejects = rejects or output.with_name(f"{output.name[: -len(written_ending(output))]}.rejects.tsv")
    check_outputs([output, rejects], corpora)
    if written_ending(rejects) == ".tmx":
        raise click.UsageError(f"{rejects}: the rejects are listed in a table; give a name that ends in .tsv")
    with progress_bar() as progress:
        files = CorpusFiles(corpora, languages)
        result = clean_corpus(files, rules, output, rejects, progress)
    foreign = result.rejected[Reason.WRONG_LANGUAGE] + result.rejected[Reason.WRONG_SCRIPT]
    if 4 * foreign > files.size:
        click.echo(f"Many rows are not {files.pair}: check --pair, and which column is the source.", err=True)
    if as_json:
        paths = {"output": click.format_filename(output), "rejects": click.format_filename(rejects)}
        rejected = {reason: result.rejected[reason] for reason in REASONS}
        echo_json({"read": files.size, "kept": result.kept, "rejected": rejected, **paths})
    else:
        _print(result, files.size, output, rejects)


def _print(result: Cleaned, read: int, output: Path, rejects: Path) -> None:
    click.echo(one_line(f"{output}: kept {result.kept:,} of {counted(read, 'row')}."))
    if result.rejected:
        click.echo(one_line(f"{rejects}: the other {result.rejected.total():,}."))
        counts = [(reason.replace("_", " "), f"{count:,}") for reason, count in result.rejected.most_common()]
        print_table(("Reason", "Rows"), [counts], text_columns=1)
