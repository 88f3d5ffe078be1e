from dataclasses import replace
from pathlib import Path

import click

from server.cli.options import model_option
from server.omegat.install import config_folder, install_plugin
from server.settings import Settings


@click.group()
def omegat() -> None:
    """The plugin for OmegaT."""


@omegat.command()
@click.option(
    "--config-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="OmegaT's configuration folder, if it is started with --config-dir.",
)
@model_option
def install(config_dir: Path | None, model: str | None) -> None:
    """Put the plugin in place, or update it."""
    settings = Settings.from_environment()
    jar = install_plugin(config_dir or config_folder(), replace(settings, model=model or settings.model))
    click.echo(f"Installed {jar}")
    click.echo("Restart OmegaT and open a project. The plugin starts the server by itself.", err=True)
