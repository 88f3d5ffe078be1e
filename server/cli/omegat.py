from dataclasses import replace
from pathlib import Path

import click

from server.cli.options import model_option
from server.omegat.install import config_folder, install_plugin, recorded_launch
from server.settings import Settings

config_option = click.option(
    "--config-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="OmegaT's configuration folder, if it is started with --config-dir.",
)


@click.group()
def omegat() -> None:
    """The plugin for OmegaT."""


@omegat.command()
@config_option
@model_option
def install(config_dir: Path | None, model: str | None) -> None:
    """Put the plugin in place, or update it.

    The model of the last installation is kept; --model "" goes back to each pair's default.
    """
    settings, config = Settings.from_environment(), config_dir or config_folder()
    if model is None:
        launch = recorded_launch(config)
        model = settings.model or (launch.environment.get("TASHIH_MODEL") if launch else None)
    jar = install_plugin(config, replace(settings, model=model or None))
    click.echo(f"Installed {jar}")
    click.echo(f"Model: {model or 'the default of each language pair'}", err=True)
    click.echo("Restart OmegaT and open a project. The plugin starts the server by itself.", err=True)
