"""`python -m server.retraining JOB` prints lines of JSON: readings of its clock, then its outcome.

When nobody reads them any longer, printing fails, and so it never outlives its supervisor.
"""

import json
from contextlib import closing

from nmt.subprocesses import run_child
from server.retraining.clock import Clock
from server.retraining.run import retrain
from server.settings import Settings
from server.workspace import Workspace
from tmx.store.jobs import find_job


def _say(kind: str, content: object) -> None:
    print(json.dumps({kind: content}), flush=True)


def _run(job_id: str) -> None:
    with closing(Workspace(Settings.from_environment())) as workspace:
        clock = Clock(lambda reading: _say("reading", reading))
        _say("outcome", retrain(workspace, find_job(workspace.store, int(job_id)), clock))


run_child(_run)
