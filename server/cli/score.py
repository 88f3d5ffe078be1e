from pathlib import Path

import click

from lang.codes import Pair, language_key
from nmt.metrics.corpus import score_corpus
from nmt.metrics.meteor import Meteor
from nmt.metrics.wordnet import WordNet
from server.cli.options import INPUT_FILE, json_option, pair_option
from server.cli.output import echo_json
from tmx.documents.text import text_lines
from tmx.errors import InputError
from tmx.segment import Segment

MAX_LINE_CHARACTERS = 20_000
_TITLES = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER", "meteor": "METEOR"}


@click.command()
@click.argument("hyp", type=INPUT_FILE)
@click.argument("ref", type=INPUT_FILE)
@click.option("--segments", is_flag=True, help="Also give the TER and METEOR of each line.")
@click.option("--tercom", is_flag=True, help="TER with tercom's defaults: case ignored, tokens as given.")
@click.option(
    "--wordnet",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with WordNet's index.noun and the rest, so that METEOR matches English synonyms.",
)
@pair_option
@json_option
def score(
    hyp: Path, ref: Path, segments: bool, tercom: bool, wordnet: Path | None, pair: Pair | None, as_json: bool
) -> None:
    """Score the translations in HYP against REF, one segment a line.

    METEOR stems words as English unless --pair names another target language.
    """
    language = language_key(pair.target) if pair else "en"
    if wordnet and language != "en":
        raise InputError(f"--wordnet has English synonyms only, but the target language is {language}")
    candidates, references = _read_lines(hyp), _read_lines(ref)
    count = min(len(candidates), len(references))
    if any(line.strip() for line in candidates[count:] + references[count:]):
        raise InputError(
            f"{hyp} has {len(candidates)} lines but {ref} has {len(references)}; they must match line by line"
        )
    candidates, references = candidates[:count], references[:count]
    result = score_corpus(
        candidates, references, Meteor(language, WordNet(wordnet) if wordnet else None), tercom
    )
    rows = [
        {
            "ter": ter.rate,
            "edits": ter.edits,
            "reference_length": ter.reference_length,
            "meteor": meteor.score,
        }
        for ter, meteor in result.segments
    ]
    if as_json:
        echo_json({**result.scores, "settings": result.settings} | ({"segments": rows} if segments else {}))
        return
    if segments:
        click.echo("  line      TER   METEOR")
        for number, row in enumerate(rows, 1):
            click.echo(f"{number:6} {row['ter']:8.2f} {row['meteor']:8.2f}")
        click.echo()
    for name, title in _TITLES.items():
        click.echo(f"{title:6} {result.scores[name]:8.2f}  {result.settings[name]}")


def _read_lines(path: Path) -> list[str]:
    lines = text_lines(path)
    if not lines:
        raise InputError(f"{path}: the file is empty")
    lines = [line.rstrip("\r\n") for line in lines]
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{path}, line {number}: over {MAX_LINE_CHARACTERS:,} characters; give one segment a line"
            )
    return [Segment.parse(line).text for line in lines]
