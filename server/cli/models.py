from contextlib import closing
from datetime import datetime

import click

from lang.codes import Pair
from nmt.training.splitting import FEWEST_NEW
from server.cli.jobs import print_job
from server.cli.options import json_option, memory_option, pair_option
from server.cli.output import echo_json
from server.cli.tables import print_table
from server.printing import one_line
from server.retraining.wording import when_retrained
from server.settings import Settings
from server.usecases.memories import choose_memory
from server.usecases.versions import described_schedule, described_versions
from server.workspace import Workspace
from tmx.store.memories import Memory, stored_memories
from tmx.store.retraining.jobs import job_with_folder
from tmx.store.retraining.schedules import Schedule, schedule_of, set_schedule
from tmx.store.retraining.versions import (
    Version,
    find_version,
    roll_back,
    use_version,
    versions_in_service,
    versions_of,
)


@click.group()
@click.pass_context
def models(context: click.Context) -> None:
    """List each memory's tuned models, choose which is served, and say when to retrain."""
    context.obj = context.with_resource(closing(Workspace(Settings.from_environment())))


@models.command("list")
@pair_option
@memory_option
@json_option
@click.pass_obj
def list_models(workspace: Workspace, pair: Pair | None, memory: str | None, as_json: bool) -> None:
    """Show every version, with its data and its held-out TER before and after."""
    store = workspace.store
    chosen = stored_memories(store, pair, memory) or (
        [choose_memory(workspace, pair, memory)] if memory else []
    )
    found = {one: versions for one in chosen if (versions := versions_of(store, one))}
    if as_json:
        echo_json({"models": [v for one in found for v in described_versions(workspace, one)["models"]]})
    elif found:
        sections = [[_row(one, version) for version in versions] for one, versions in found.items()]
        print_table(
            ("Memory", "Version", "State", "Made", "Base", "Segments", "TER"), sections, text_columns=5
        )
    else:
        click.echo("There is no tuned model yet; `tashih retrain` makes one.")


@models.command()
@click.argument("version")
@pair_option
@memory_option
@json_option
@click.pass_obj
def show(workspace: Workspace, version: str, pair: Pair | None, memory: str | None, as_json: bool) -> None:
    """Print the report of the job that made a version, with examples of what it changed."""
    if (number := _number(version)) is None:
        raise click.UsageError("the base model has no report; see `tashih models list`")
    found = find_version(workspace.store, choose_memory(workspace, pair, memory), number)
    print_job(workspace, job_with_folder(workspace.store, found.folder), as_json)


@models.command()
@click.argument("version", metavar="VERSION|base")
@pair_option
@memory_option
@json_option
@click.pass_obj
def use(workspace: Workspace, version: str, pair: Pair | None, memory: str | None, as_json: bool) -> None:
    """Serve a version, or the base model, from the next request on."""
    number, chosen = _number(version), choose_memory(workspace, pair, memory)
    use_version(workspace.store, chosen, number)
    _say_what_serves(workspace, chosen, as_json)


@models.command()
@pair_option
@memory_option
@json_option
@click.pass_obj
def rollback(workspace: Workspace, pair: Pair | None, memory: str | None, as_json: bool) -> None:
    """Go back to the model that the one in service replaced."""
    chosen = choose_memory(workspace, pair, memory)
    roll_back(workspace.store, chosen)
    _say_what_serves(workspace, chosen, as_json)


@models.command()
@click.option(
    "--after-edits",
    type=click.IntRange(FEWEST_NEW, 10**6),
    metavar="N",
    help="Once so many new segments have come, and the server is idle.",
)
@click.option("--daily-at", type=click.DateTime(["%H:%M"]), metavar="HH:MM", help="By the worker's clock.")
@click.option(
    "--ter-rise",
    type=click.FloatRange(1, 100),
    metavar="POINTS",
    help="Once the newest 100 post-edits' TER is this far above the earlier, and the server is idle.",
)
@click.option("--never", is_flag=True, help="Only when asked.")
@pair_option
@memory_option
@json_option
@click.pass_obj
def schedule(
    workspace: Workspace,
    after_edits: int | None,
    daily_at: datetime | None,
    ter_rise: float | None,
    never: bool,
    pair: Pair | None,
    memory: str | None,
    as_json: bool,
) -> None:
    """Show when a memory is retrained, or replace that with any of these."""
    wanted, chosen = (
        Schedule(after_edits, daily_at.time() if daily_at else None, ter_rise),
        choose_memory(workspace, pair, memory),
    )
    if never and wanted != Schedule():
        raise click.UsageError("--never goes with no other time")
    if never or wanted != Schedule():
        set_schedule(workspace.store, chosen, wanted)
    current, _ = schedule_of(workspace.store, chosen)
    if as_json:
        return echo_json(described_schedule(current))
    return click.echo(one_line(f"{chosen} is retrained {when_retrained(current)}."))


def _number(version: str) -> int | None:
    """None is the base model."""
    digits = version.lower().removeprefix("v")
    if digits.isdecimal() and len(digits) < 10:
        return int(digits)
    if version.lower() == "base":
        return None
    raise click.UsageError(f"{version!r} is neither a version's number nor base; see `tashih models list`")


def _row(memory: Memory, version: Version) -> tuple[object, ...]:
    ter, made = version.report["scores"]["ter"], f"{version.created_at.astimezone():%Y-%m-%d %H:%M}"
    trained = f"{version.report['data']['training']:,}"
    return (
        memory,
        version.number,
        version.state,
        made,
        version.base,
        trained,
        f"{ter['old']:.1f} to {ter['new']:.1f}",
    )


def _say_what_serves(workspace: Workspace, memory: Memory, as_json: bool) -> None:
    if as_json:
        return echo_json(described_versions(workspace, memory))
    serving = " and ".join(f"version {one.number}" for one in versions_in_service(workspace.store, memory))
    return click.echo(one_line(f"{memory} is now served by {serving or 'the base model'}."))
