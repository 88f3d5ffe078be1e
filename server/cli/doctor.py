from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click

from lang.codes import Pair
from nmt.models.cache import distrust
from server.cli.omegat import config_option
from server.cli.options import json_option, model_option, pair_option
from server.cli.output import echo_json, progress_bar
from server.doctor.connection import check_plugin, check_token
from server.doctor.finding import Finding
from server.doctor.models import check_model, pairs_to_check
from server.doctor.storage import check_database, check_disks
from server.models import Models
from server.omegat.install import config_folder
from server.settings import Settings
from server.workspace import Workspace


@click.command()
@pair_option
@model_option
@config_option
@json_option
def doctor(pair: Pair | None, model: str | None, config_dir: Path | None, as_json: bool) -> None:
    """Check the disks, database, token, plugin and models, and say how to fix each.

    With --model, also compare Tashih's engine with transformers on that checkpoint.
    The exit status is 1 if anything is wrong.
    """
    found = []
    for check, findings in _checks(pair, model, config_dir or config_folder()):
        for text, fix in findings:
            found.append({"check": check, "ok": fix is None, "finding": text, "fix": fix})
            if not as_json:
                mark = click.style("FAIL", fg="red") if fix else click.style("ok  ", fg="green")
                click.echo(f"{mark}  {check:<8}  {text}" + (f"\n{'Fix:':>14}  {fix}" if fix else ""))
    well = all(finding["ok"] for finding in found)
    if as_json:
        echo_json({"ok": well, "checks": found})
    raise click.exceptions.Exit(0 if well else 1)


def _checks(pair: Pair | None, model: str | None, config: Path) -> Iterator[tuple[str, list[Finding]]]:
    settings = Settings.from_environment()
    with closing(Workspace(settings)) as workspace:
        yield "disk", list(check_disks(settings))
        yield "database", list(check_database(workspace))
        yield "token", list(check_token(settings.home))
        yield "plugin", list(check_plugin(config, settings))
        distrust(settings.cache)
        with progress_bar() as progress, closing(Models(settings, model, progress)) as models:
            pairs = [pair] if pair else pairs_to_check(workspace, models)
            findings = [finding for one in pairs for finding in check_model(models, one, bool(model))]
        yield "model", findings
