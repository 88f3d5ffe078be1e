from contextlib import closing
from pathlib import Path

import click

from server.cli.backup import tell
from server.cli.options import INPUT_FILE, json_option
from server.cli.output import progress_bar
from server.settings import Settings
from server.usecases import backup
from server.workspace import Workspace


@click.command()
@click.argument("file", type=INPUT_FILE)
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup of either."""
    with closing(Workspace(Settings.from_environment())) as workspace, progress_bar() as progress:
        contents = backup.restore(workspace, file, progress)
    tell("Restored from", file, contents, as_json)
