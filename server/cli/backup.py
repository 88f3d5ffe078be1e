from contextlib import closing
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import click

from server.cli.options import json_option
from server.cli.output import echo_json, progress_bar
from server.settings import Settings
from server.usecases.backup import Contents, back_up
from server.workspace import Workspace


@click.command()
@click.argument("output", type=click.Path(path_type=Path), default=".")
@json_option
def backup(output: Path, as_json: bool) -> None:
    """Copy all data into one file, also while serving.

    OUTPUT is a file, or a folder to put one in, named for the time. `tashih restore` reads it.
    """
    if output.is_dir() or not output.suffix:
        output.mkdir(mode=0o700, parents=True, exist_ok=True)
        output /= f"tashih-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
    with closing(Workspace(Settings.from_environment())) as workspace, progress_bar() as progress:
        contents = back_up(workspace, output, progress)
    tell("Backed up to", output, contents, as_json)


def tell(what: str, file: Path, contents: Contents, as_json: bool) -> None:
    if as_json:
        echo_json({"file": str(file), **asdict(contents)})
    else:
        click.echo(
            f"{what} {file}. Memories: {contents.memories:,}; entries: {contents.entries:,}; "
            f"tuned models: {contents.tuned_models:,}."
        )
    if contents.missing_models:
        click.echo(
            f"Tuned models whose weights are missing or damaged: {contents.missing_models}. "
            "Where several machines serve, back up with their TASHIH_TUNED_FOLDER.",
            err=True,
        )
