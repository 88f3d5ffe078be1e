from contextlib import closing

import click

from server.announcement import served_at
from server.settings import Settings
from server.tokens import metrics_token, owner_token
from tmx.errors import InputError

_LOCAL = "local"


@click.command()
@click.option(
    "--link",
    "address",
    is_flag=False,
    flag_value=_LOCAL,
    metavar="[ADDRESS]",
    help="Print instead a link that signs the owner in once, at the local server or at this address.",
)
@click.option("--metrics", is_flag=True, help="Print instead a token that opens /metrics and nothing else.")
def token(address: str | None, metrics: bool) -> None:
    """Print the owner's token, which the HTTP API asks for."""
    settings = Settings.from_environment()
    if address is None:
        own = owner_token(settings.home)
        click.echo(metrics_token(own) if metrics else own)
    elif metrics:
        raise click.UsageError("give --link or --metrics, not both")
    else:
        click.echo(_link(settings, address))


def _link(settings: Settings, address: str) -> str:
    # Imported here, since scripts ask for the token at each request.
    from server.usecases.signing_in import owner_link
    from server.workspace import Workspace

    if address == _LOCAL:
        address = next(iter(served_at(settings.home)), "")
        if not address:
            raise InputError("no server is running here; start `tashih serve`, or give --link its address")
    elif not address.lower().startswith(("http://", "https://")):
        raise InputError(f"--link: {address!r} is no address; one looks like https://mt.example.org")
    with closing(Workspace(settings)) as workspace:
        return owner_link(workspace.store, address)
