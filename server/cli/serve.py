import logging
import signal
from contextlib import closing, suppress

import click

from lang.codes import Pair
from nmt.fusion.settings import FusionSettings
from server.cli.options import gate_option, lm_option, model_option, progress_bar
from server.http.app import create_app
from server.http.listening import address_of, listen, serve_until_interrupted
from server.models import Models
from server.settings import Settings
from server.tokens import owner_token
from server.usecases.systems import read_ahead, system_of
from server.workspace import Workspace
from tmx.store.memories import stored_memories


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8642, show_default=True, help="0 takes a free one."
)
@model_option
@lm_option
@gate_option
@click.option(
    "--pair", metavar="SRC-TRG", help="Load this pair's model at the start, not at its first request."
)
def serve(host: str, port: int, model: str | None, lm: str | None, gate: str, pair: str | None) -> None:
    """Serve the HTTP API until Ctrl+C or SIGTERM."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    settings = Settings.from_environment()
    preloaded = Pair.parse(pair) if pair else None
    with (
        suppress(KeyboardInterrupt),
        listen(host, port) as listener,
        progress_bar() as progress,
        closing(Workspace(settings)) as workspace,
        closing(Models(settings, model, progress, fusion=FusionSettings(gate, lm))) as models,
    ):
        app = create_app(workspace, models, owner_token(settings.home))
        # A database that cannot be opened should stop the start, not fail each request.
        _ = workspace.store
        if preloaded:
            models.engine(preloaded)
            for memory in stored_memories(workspace.store, preloaded):
                read_ahead(workspace, system_of(workspace, models, memory), memory)
        click.echo(f"Listening on {address_of(listener)}")
        click.echo(f"The API is described at {address_of(listener)}/docs", err=True)
        click.echo("`tashih token` prints the token, which is also that page's password.", err=True)
        serve_until_interrupted(app, listener)
