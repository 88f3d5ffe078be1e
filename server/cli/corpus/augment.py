from pathlib import Path

import click
from click.core import ParameterSource

from nmt.corpus.substitution import SubstitutionOptions
from server.cli.options import INPUT_FILE, OUTPUT_FILE, json_option, languages_option
from server.cli.output import echo_json, progress_bar
from server.printing import counted, one_line
from server.settings import Settings
from server.usecases.corpus.augment import (
    BACK_TRANSLATION,
    METHODS,
    SUBSTITUTION,
    back_translate_text,
    is_corpus,
    substitute_rare_words,
    target_text,
)
from server.usecases.corpus.files import CorpusFiles, check_outputs
from tmx.exchange.languages import Languages

_OPTIONS_OF = {
    SUBSTITUTION: ("lm", "side", "rare", "uses"),
    BACK_TRANSLATION: ("model", "keep", "unchecked"),
}


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=INPUT_FILE)
@click.option("-o", "--output", required=True, type=OUTPUT_FILE, help="The new pairs alone: TSV or TMX.")
@languages_option
@click.option(
    "--method",
    type=click.Choice(METHODS, False),
    help="By default substitution for a corpus, and back-translation for text in the target language.",
)
@click.option(
    "--count",
    type=click.IntRange(1),
    help=f"The most pairs; for substitution {SubstitutionOptions.pairs:,} by default.",
)
@click.option(
    "--lm", metavar="NAME_OR_FOLDER", help="Substitution: a masked language model, instead of BERT."
)
@click.option(
    "--side",
    type=click.Choice(["source", "target"], False),
    help="Substitution: whose rare words are placed. By default the English side, else the source.",
)
@click.option(
    "--rare",
    type=click.IntRange(1),
    default=SubstitutionOptions.rare,
    show_default=True,
    help="Substitution: a rare word occurs at most this often.",
)
@click.option(
    "--uses",
    type=click.IntRange(1, 1_000_000),
    default=SubstitutionOptions.uses,
    show_default=True,
    help="Substitution: the most new pairs for one word.",
)
@click.option("--seed", type=int, default=SubstitutionOptions.seed, show_default=True)
@click.option("--model", metavar="NAME_OR_FOLDER", help="Back-translation: a model from target to source.")
@click.option(
    "--keep",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.5,
    show_default=True,
    help="Back-translation: the share to keep, of the lowest cost.",
)
@click.option(
    "--unchecked", is_flag=True, help="Back-translation: take a model that fails everyday sentences."
)
@json_option
def augment(
    files: tuple[Path, ...],
    output: Path,
    languages: Languages | None,
    method: str | None,
    count: int | None,
    lm: str | None,
    side: str | None,
    rare: int,
    uses: int,
    seed: int,
    model: str | None,
    keep: float,
    unchecked: bool,
    as_json: bool,
) -> None:
    """Make synthetic pairs, by rare-word substitution or by back-translation."""
    method = method or (SUBSTITUTION if all(map(is_corpus, files)) else BACK_TRANSLATION)
    _refuse_options_of_the_other(method)
    if not keep > 0:
        raise click.UsageError("--keep must be a number")
    check_outputs([output], files)
    settings = Settings.from_environment()
    with progress_bar() as progress:
        if method == SUBSTITUTION:
            corpus, options = (
                CorpusFiles(files, languages),
                SubstitutionOptions(count or SubstitutionOptions.pairs, rare, uses, seed),
            )
            counts = substitute_rare_words(corpus, output, options, side, lm, settings, progress)
            how = (
                f"for {counts['placed']:,} of the {counts['rare_words']:,} rare words with a sure translation"
            )
        else:
            languages, sentences = target_text(files, languages, progress)
            backwards = model, not unchecked
            counts = back_translate_text(
                sentences, languages, output, keep, count, backwards, settings, progress
            )
            how = (
                f"from {counted(counts['read'], 'sentence')}, of which {counts['filtered']:,} came out faulty"
            )
    if as_json:
        echo_json({"method": method, **counts, "output": click.format_filename(output)})
    else:
        click.echo(one_line(f"{output}: {counted(counts['written'], 'synthetic pair')}, {how}."))


def _refuse_options_of_the_other(method: str) -> None:
    context = click.get_current_context()
    for other in set(METHODS) - {method}:
        for name in _OPTIONS_OF[other]:
            if context.get_parameter_source(name) is not ParameterSource.DEFAULT:
                raise click.UsageError(f"--{name} is for --method {other}, and this is {method}")
