import signal
from contextlib import closing
from pathlib import Path

import click

from lang.codes import Pair
from server.cli.jobs import print_job
from server.cli.options import (
    INPUT_FILE,
    from_anywhere,
    json_option,
    memory_option,
    model_option,
    pair_option,
)
from server.cli.output import progress_bar
from server.retraining.options import RetrainOptions
from server.settings import Settings
from server.usecases.memories import choose_memory
from server.usecases.retrain import queue_retraining, retrain_now
from server.workspace import Workspace
from tmx.store.retraining.jobs import State


@click.command()
@pair_option
@memory_option
@model_option
@click.option("--lm", metavar="NAME_OR_FOLDER", help="A language model to try, or auto or none.")
@click.option(
    "--general", type=INPUT_FILE, help="General text: a sentence a line, or a TSV with translations."
)
@click.option(
    "--synthetic", multiple=True, type=INPUT_FILE, help="Pairs from `corpus augment`; may be repeated."
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, 1e6),
    default=RetrainOptions.minutes,
    show_default=True,
    help="Decline if it is expected to take longer.",
)
@click.option(
    "--processes", type=click.IntRange(1, 64), help="To train in. By default one for each GPU, or one."
)
@click.option("--queue", is_flag=True, help="Leave it to the server's worker, and return at once.")
@json_option
def retrain(
    pair: Pair | None,
    memory: str | None,
    model: str | None,
    lm: str | None,
    general: Path | None,
    synthetic: tuple[Path, ...],
    minutes: float,
    processes: int | None,
    queue: bool,
    as_json: bool,
) -> None:
    """Fine-tune on a memory, and put the result in service if it is better."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    settings = Settings.from_environment()
    model, text = model or settings.model, str(general.resolve()) if general else None
    files = [str(path.resolve()) for path in synthetic]
    options = RetrainOptions(
        model and from_anywhere(model), lm and from_anywhere(lm), text, minutes, processes, files
    )
    with closing(Workspace(settings)) as workspace:
        chosen = choose_memory(workspace, pair, memory)
        # A file that cannot be used is found now, and not by a worker.
        options.synthetic_pairs(chosen.pair)
        if queue:
            job = queue_retraining(workspace, chosen, options)
        else:
            with progress_bar() as progress:
                job = retrain_now(workspace, chosen, options, progress)
        if job.state in (State.FAILED, State.CANCELLED):
            raise click.ClickException(f"retraining {chosen} changed nothing. {job.message}")
        print_job(workspace, job, as_json)
