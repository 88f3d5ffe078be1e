import click

from server.settings import Settings
from server.tokens import owner_token


@click.command()
def token() -> None:
    """Print the owner's token, which the HTTP API asks for."""
    click.echo(owner_token(Settings.from_environment().home))
