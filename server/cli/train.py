import math
import os
from pathlib import Path
from typing import Any

import click

from nmt.models.known_sentences import TRAIN_MORE
from nmt.pretraining.folder import PLOT_FILE, RunFolder
from nmt.pretraining.history import Budget, History
from nmt.pretraining.plan import Plan
from nmt.pretraining.presets import PRESETS
from server.cli.options import INPUT_FILE, OUTPUT_FOLDER, from_anywhere, json_option, languages_option
from server.cli.output import echo_json
from server.line_plot import BLUE, GREY, Axis, line_plot, value_ticks, values_of
from server.settings import Settings
from server.usecases.corpus.files import CorpusFiles
from server.usecases.train import read_corpus, train_model
from tmx.exchange.languages import Languages


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=INPUT_FILE)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FOLDER",
    type=OUTPUT_FOLDER,
    help="Where the model goes. The same command resumes a run that was stopped.",
)
@languages_option
@click.option(
    "--preset", type=click.Choice(list(PRESETS), False), help="By default small, which is for CPUs."
)
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change the preset: width=256.")
@click.option("--model", metavar="NAME_OR_FOLDER", help="Go on from this trained model.")
@click.option("--fusion", type=click.Choice(["ffn", "fan"], False), help="Fuse a frozen language model.")
@click.option("--lm", metavar="NAME_OR_FOLDER", help="That language model, instead of the default.")
@click.option("--minutes", type=click.FloatRange(0, 1e6, min_open=True), help="Train for at most this long.")
@click.option("--steps", type=click.IntRange(1), help="Train for at most this many steps.")
@click.option(
    "--patience",
    type=click.IntRange(1),
    default=Budget().patience,
    show_default=True,
    help="Stop after this many epochs without a lower perplexity.",
)
@click.option(
    "--precision",
    type=click.Choice(["auto", "fp32", "bf16", "fp16"], False),
    default="auto",
    show_default=True,
)
@json_option
def train(
    corpora: tuple[Path, ...],
    output: Path,
    languages: Languages | None,
    preset: str | None,
    changes: tuple[str, ...],
    model: str | None,
    fusion: str | None,
    lm: str | None,
    minutes: float | None,
    steps: int | None,
    patience: int,
    precision: str,
    as_json: bool,
) -> None:
    """Train a model from nothing, on TSV, CSV or TMX."""
    # torchrun starts this command several times, and one of them speaks.
    speaking, folder = os.environ.get("RANK", "0") == "0", RunFolder(output)

    def note(line: str) -> None:
        if speaking:
            click.echo(line, err=True)

    def watch(history: History) -> None:
        check = history.checks[-1]
        folder.write(PLOT_FILE, _loss_plot(history))
        note(
            f"step {check.step:,}, epoch {check.epochs:.2f}, {check.seconds / 60:.1f} min: "
            f"perplexity {check.perplexity:,.2f}"
        )

    files = CorpusFiles(corpora, languages)
    values = {name.replace("-", "_"): value for name, _, value in (one.partition("=") for one in changes)}
    plan = Plan.of(
        files.pair, preset, values, model and from_anywhere(model), fusion, lm and from_anywhere(lm)
    )
    corpus, device = read_corpus(files), Settings.from_environment().device
    train_model(corpus, plan, Budget(minutes, steps, patience), folder, device, precision, watch)
    if garbled := speaking and folder.record["garbles"]:
        source, output_text = garbled
        note(f"It will be refused, since it turns {source!r} into {output_text[:60]!r}: {TRAIN_MORE}")
    if speaking and as_json:
        echo_json(folder.record)
    elif speaking:
        click.echo(_summary(output, folder.record))


def _summary(folder: Path, record: dict[str, Any]) -> str:
    last, perplexity, pairs = record["checks"][-1], record["perplexity"], record["pairs"]
    faults = "empty, repeated, too long or like a held-out pair"
    remarks = [f"{pairs['synthetic']:,} of them synthetic"] if pairs.get("synthetic") else []
    remarks += [f"{pairs['unused']:,} more were {faults}"] if pairs["unused"] else []
    aside = f" ({'; '.join(remarks)})" if remarks else ""
    return (
        f"{folder}: {record['parameters']:,} parameters, "
        f"trained on {pairs['training']:,} pairs{aside} "
        f"for {last['epochs']:.2f} epochs, until its {record['stopped_by']} ran out.\n"
        f"It has the weights of step {record['best_step']:,} of {last['step']:,}: "
        f"perplexity {perplexity['validation']:,.2f} in validation, {perplexity['test']:,.2f} in the test."
    )


def _loss_plot(history: History) -> bytes:
    curve = {
        check.step: {"training": check.training_loss, "validation": check.validation_loss}
        for check in history.checks
    }
    steps = Axis("Steps", range(0, history.step + 1, math.ceil(history.step / 5) or 1))
    loss = Axis("Loss", value_ticks(values_of(curve), 1))
    return line_plot("Loss against steps", curve, steps, loss, {"training": GREY, "validation": BLUE})
