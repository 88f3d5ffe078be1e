from contextlib import closing

import click

from server.cli.options import json_option
from server.cli.output import echo_json
from server.cli.retrain_report import print_report
from server.cli.tables import print_table
from server.printing import one_line
from server.retraining.wording import news_of
from server.settings import Settings
from server.usecases.versions import described_in_full, described_job
from server.workspace import Workspace
from tmx.store.retraining.jobs import Job, cancel_job, find_job, recent_jobs


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def jobs(context: click.Context, as_json: bool) -> None:
    """List retrainings with their progress, show a report, or cancel one."""
    context.obj = workspace = context.with_resource(closing(Workspace(Settings.from_environment())))
    if context.invoked_subcommand:
        return
    found = recent_jobs(workspace.store)
    if as_json:
        echo_json({"jobs": list(map(described_job, found))})
    elif found:
        rows = [
            (j.id, j.memory, f"{j.created_at.astimezone():%Y-%m-%d %H:%M}", j.state, news_of(j))
            for j in found
        ]
        print_table(("Job", "Memory", "Asked", "State", ""), [rows], text_columns=5)
    else:
        click.echo("There has been no job yet; `tashih retrain` starts one.")


@jobs.command()
@click.argument("job_id", metavar="JOB", type=int)
@json_option
@click.pass_obj
def show(workspace: Workspace, job_id: int, as_json: bool) -> None:
    """Print a job's progress, or its report."""
    print_job(workspace, find_job(workspace.store, job_id), as_json)


@jobs.command()
@click.argument("job_id", metavar="JOB", type=int)
@json_option
@click.pass_obj
def cancel(workspace: Workspace, job_id: int, as_json: bool) -> None:
    """Stop a job, wherever it runs. The model in service stays."""
    print_job(workspace, cancel_job(workspace.store, job_id), as_json)


def print_job(workspace: Workspace, job: Job, as_json: bool) -> None:
    described = described_in_full(workspace, job)
    if as_json:
        return echo_json(described)
    click.echo(one_line(f"Job {job.id}, {job.memory}. {news_of(job)}"))
    return print_report(described["report"], job.id) if job.report else None
