import signal
import time
from contextlib import closing, suppress

import click

from server.cli.options import model_option
from server.jobs.worker import working
from server.logs import start_logging
from server.settings import Settings
from server.workspace import Workspace


@click.command()
@model_option
def worker(model: str | None) -> None:
    """Run queued and scheduled retrainings until Ctrl+C or SIGTERM. `serve` has a worker of its own."""
    start_logging()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), closing(Workspace(Settings.from_environment(model))) as workspace:
        click.echo(f"Waiting for jobs in {workspace.store.name}")
        with working(workspace):
            while True:
                time.sleep(60)
