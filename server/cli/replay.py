from collections.abc import Sequence
from contextlib import closing, nullcontext
from pathlib import Path

import click

from nmt.engine.search import SearchSettings
from nmt.fusion.settings import FusionSettings
from server.cli.options import (
    INPUT_FILE,
    OUTPUT_FILE,
    gate_option,
    json_option,
    languages_option,
    lm_option,
    model_option,
)
from server.cli.output import echo_json, progress_bar
from server.cli.replay_plot import Curve, svg_plot, terminal_plot
from server.cli.tables import print_table
from server.models import COMMAND_BATCH_SCALE, Models
from server.printing import counted, one_line
from server.settings import Settings
from server.usecases.replaying.reading import read_stream
from server.usecases.replaying.replay import replay_stream
from server.usecases.replaying.scores import SYSTEMS, Turn, by_band, stretches, ter_by_system
from tmx.atomic import replacing
from tmx.errors import InputError
from tmx.exchange.languages import Languages


@click.command()
@click.argument("stream", type=INPUT_FILE)
@languages_option
@model_option
@click.option("--history", type=click.IntRange(0), default=1000, show_default=True, help="Learned first.")
@click.option("--segments", type=click.IntRange(1), default=500, show_default=True, help="Scored after that.")
@lm_option
@gate_option
@click.option("--retrain", is_flag=True, help="Fine-tune on the history first, as `tashih retrain` would.")
@click.option("--plot", type=OUTPUT_FILE, help="Draw TER against segments learned in this SVG file.")
@json_option
def replay(
    stream: Path,
    languages: Languages | None,
    model: str | None,
    history: int,
    segments: int,
    lm: str | None,
    gate: str,
    retrain: bool,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Measure the edits that learning would have saved on a TMX, TSV or CSV of finished translations.

    Learns the history, then translates, scores and learns each next segment. Your own memories are
    neither read nor changed.
    """
    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"{plot}: a plot's name ends in .svg")
    pair, pairs = read_stream(stream, languages, history, segments)
    settings, search = Settings.from_environment(), SearchSettings(batch_scale=COMMAND_BATCH_SCALE)
    with (
        replacing(plot) if plot else nullcontext() as picture,
        progress_bar() as progress,
        closing(Models(settings, model, progress, search, FusionSettings(gate, lm))) as models,
    ):
        # A model that cannot be had, like a plot that cannot be written, is found before the long run.
        models.language_model(pair, lm)
        models.engine(pair)
        turns, retraining = replay_stream(models, pairs, pair, history, retrain, progress)
        if picture:
            picture.write(svg_plot(_curve(turns)))
    if len(turns) < segments:
        shortfall = f"only {counted(len(turns), 'segment')} after the history, not {segments:,}"
        click.echo(one_line(f"{stream}: {shortfall}"), err=True)
    if as_json:
        about = {"model": models.name(pair), "pair": str(pair), "history": history}
        echo_json(about | _as_data(turns) | ({"retraining": retraining} if retraining else {}))
    else:
        scope = f"{counted(len(turns), 'segment')} after a history of {history:,}"
        click.echo(one_line(f"TER of {models.name(pair)}, {pair}, on {scope}") + "\n")
        _print_scores(turns)
        if retraining:
            click.echo("\n" + one_line(f"Retraining on the history: {retraining['message']}"))


def _curve(turns: Sequence[Turn]) -> Curve:
    return {part[0].learned: ter_by_system(part) for part in stretches(turns)}


def _as_data(turns: Sequence[Turn]) -> dict[str, object]:
    def totals(part: Sequence[Turn]) -> dict[str, object]:
        return {"segments": len(part), "ter": ter_by_system(part)}

    return {
        "ter": ter_by_system(turns),
        "bands": [{"band": band, **totals(part)} for band, part in by_band(turns).items()],
        "curve": [{"learned": part[0].learned, **totals(part)} for part in stretches(turns)],
        "segments": [
            {
                "learned": turn.learned,
                "source": str(turn.source),
                "target": str(turn.target),
                "match": turn.match,
                "text": {system: str(output) for system, output in turn.outputs.items()},
                "ter": ter_by_system([turn]),
                "edits": {system: counts.edits for system, counts in turn.counts.items()},
                "reference_length": turn.counts["plain"].reference_length,
            }
            for turn in turns
        ],
    }


def _print_scores(turns: Sequence[Turn]) -> None:
    def row(name: str, part: Sequence[Turn]) -> list[str]:
        return [name, f"{len(part):,}", *(f"{ter:.1f}" for ter in ter_by_system(part).values())]

    bands = [row(f"{band}%", part) for band, part in by_band(turns).items()]
    print_table(["Best match", "Segments", *map(str.capitalize, SYSTEMS)], [bands, [row("All", turns)]], 1)
    click.echo("\n" + "\n".join(terminal_plot(_curve(turns))))
