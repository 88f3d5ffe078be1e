"""`python -m server.retraining JOB` prints lines of JSON: readings of its clock, then its outcome.

When nobody reads them any longer, printing fails, and so it never outlives its supervisor.
"""

import json
import traceback
from contextlib import closing

from nmt.errors import ModelError
from nmt.subprocesses import run_child
from server.retraining.clock import Clock
from server.retraining.run import retrain
from server.settings import Settings
from server.workspace import Workspace
from tmx.errors import InputError, StorageError
from tmx.store.retraining.jobs import OUTAGE_SECONDS, find_job


def _say(kind: str, content: object) -> None:
    print(json.dumps({kind: content}), flush=True)


def _run(job_id: str) -> None:
    with closing(Workspace(Settings.from_environment(), OUTAGE_SECONDS)) as workspace:
        clock = Clock(lambda reading: _say("reading", reading))
        try:
            _say("outcome", retrain(workspace, find_job(workspace.store, int(job_id)), clock))
        except (InputError, ModelError, OSError, StorageError):
            raise
        except Exception as error:
            # Its own words can quote a segment, and a job's message is stored and logged.
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise RuntimeError(f"{type(error).__name__} in {place.filename}, line {place.lineno}") from None


run_child(_run)
