"""Options that several commands share."""

from functools import partial
from pathlib import Path

import click

from lang.codes import Pair
from nmt.fusion.settings import GATES, FusionSettings
from tmx.exchange.languages import Languages

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
OUTPUT_FOLDER = click.Path(file_okay=False, path_type=Path)

_pair_option = partial(
    click.option, "--pair", metavar="SRC-TRG", help="Languages, such as tr-en, where no file names them."
)
pair_option = _pair_option(
    callback=lambda _context, _option, text: None if text is None else Pair.parse(text)
)
languages_option = _pair_option(
    "languages", callback=lambda _context, _option, text: None if text is None else Languages.parse(text)
)
"""The same option for a command that keeps the regions, as in tr:en-GB."""
memory_option = click.option("--memory", metavar="NAME", help="Needed once the pair has a second memory.")
model_option = click.option(
    "--model", metavar="NAME_OR_FOLDER", help="A Marian, T5 or trained model, instead of the pair's default."
)
lm_option = click.option(
    "--lm",
    metavar="NAME_OR_FOLDER",
    help="A language model to consult, or auto or none, whatever the memory's own.",
)
gate_option = click.option(
    "--gate",
    default=FusionSettings.gate,
    metavar="GATE",
    help=f"{', '.join(GATES)} or a file of weights.",
    show_default=True,
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def from_anywhere(model: str) -> str:
    """A model's name, or its folder's whole path: the server may have been started in another folder."""
    if model.lower() in ("auto", "none"):
        return model.lower()
    return str(Path(model).resolve()) if Path(model).is_dir() else model
