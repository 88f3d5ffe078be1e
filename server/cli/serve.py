import signal
from contextlib import ExitStack, closing, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

import click

from lang.codes import Pair
from nmt.fusion.settings import FusionSettings
from server.announcement import announced
from server.app import create_app
from server.cli.options import gate_option, lm_option, model_option
from server.cli.output import progress_bar
from server.http import opus_cat
from server.http.listening import PROXY, address_of, listen, local_address_of, serve_until_interrupted
from server.http.services import Services
from server.jobs.attachment import attached, starter
from server.jobs.filling import filling
from server.jobs.measuring import tallying
from server.jobs.unloading import unloading
from server.jobs.worker import working
from server.logs import start_logging
from server.many_threads import expect_many_threads
from server.models import Models
from server.preparation import Preparation
from server.settings import Settings
from server.tokens import owner_token
from server.usecases.signing_in import owner_link
from server.workspace import Workspace
from tmx.errors import NotFound
from tmx.store.memories import stored_memories

_PORT = click.IntRange(0, 65535)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=_PORT, default=8642, show_default=True, help="0 takes a free one.")
@model_option
@lm_option
@gate_option
@click.option(
    "--pair", metavar="SRC-TRG", help="Load this pair's model at the start, not at its first request."
)
@click.option(
    "--opus-cat",
    "opus_port",
    type=_PORT,
    is_flag=False,
    flag_value=8500,
    metavar="[PORT]",
    help="Also answer OPUS-CAT's connectors, on this machine only and without a token. PORT is 8500.",
)
@click.option(
    "--opus-cat-memory", "opened", multiple=True, metavar="NAME", help="A memory that those may read."
)
@click.option(
    "--behind-proxy",
    "proxy",
    type=ip_address,
    is_flag=False,
    flag_value="127.0.0.1",
    metavar="[ADDRESS]",
    help="Believe X-Forwarded-For and X-Forwarded-Proto from this address. ADDRESS is 127.0.0.1.",
)
@click.option(
    "--attached",
    "is_attached",
    is_flag=True,
    help="Stop once the program that started this has ended, and no retraining is due.",
)
@click.option("--no-worker", is_flag=True, help="Leave retraining to `tashih worker`.")
def serve(
    host: str,
    port: int,
    model: str | None,
    lm: str | None,
    gate: str,
    pair: str | None,
    opus_port: int | None,
    opened: tuple[str, ...],
    proxy: IPv4Address | IPv6Address | None,
    is_attached: bool,
    no_worker: bool,
) -> None:
    """Serve the pages and the HTTP API until Ctrl+C or SIGTERM."""
    if opened and opus_port is None:
        raise click.UsageError("--opus-cat-memory needs --opus-cat")
    started_by = starter() if is_attached else None
    start_logging()
    expect_many_threads()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    settings, preparation = Settings.from_environment(model), Preparation()
    first_pair = Pair.parse(pair) if pair else None

    def progress(stage: str, done: int, total: int) -> None:
        show(stage, done, total)
        preparation.report(stage, done, total)

    with (
        suppress(KeyboardInterrupt),
        listen(host, port) as listener,
        progress_bar() as show,
        closing(Workspace(settings)) as workspace,
        closing(Models(settings, model, progress, fusion=FusionSettings(gate, lm))) as models,
        ExitStack() as extras,
    ):
        address = local_address_of(listener)
        services = Services(workspace, models, owner_token(settings.home), address, first_pair, preparation)
        sites = {listener: create_app(services)}
        sites[listener].config[PROXY] = proxy and str(proxy)
        if opus_port is not None:
            side = extras.enter_context(listen(opus_cat.HOST, opus_port, "port after --opus-cat"))
            sites[side] = opus_cat.create_app(services, opened)
        _get_ready(services, opened)
        extras.enter_context(tallying(workspace, models))
        extras.enter_context(filling(workspace, models, preparation))
        extras.enter_context(unloading(workspace, models))
        if not no_worker:
            extras.enter_context(working(workspace))
        if is_attached:
            extras.enter_context(attached(started_by, workspace.store, retrains=not no_worker))
        extras.enter_context(announced(settings.home, address))
        # A team's server writes to a journal, which others may read.
        link = None if proxy else owner_link(workspace.store, address)
        click.echo(f"Listening on {address_of(listener)}")
        if opus_port is not None:
            click.echo(f"OPUS-CAT API on {address_of(side)}")
        if link:
            click.echo(f"Sign in at {link}")
        click.echo(
            f"`tashih token --link` prints {'another' if link else 'a'} link that signs you in once.",
            err=True,
        )
        click.echo(f"The API is described at {address_of(listener)}/docs", err=True)
        click.echo("`tashih token` prints the token, which is also that page's password.", err=True)
        serve_until_interrupted(sites)


def _get_ready(services: Services, opened: tuple[str, ...]) -> None:
    # A database that cannot be opened should stop the start, not fail each request.
    store = services.workspace.store
    for name in opened:
        if not stored_memories(store, name=name):
            raise NotFound(f"--opus-cat-memory: there is no memory {name!r}; see `tashih memory list`")
    if pair := services.first_pair:
        services.models.engine(pair)
        for memory in stored_memories(store, pair):
            services.desk(pair, memory.name).prepare()
