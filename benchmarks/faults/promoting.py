"""A worker puts a tuned model in service, and prunes the oldest. All is real but the training."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import update

from benchmarks.faults.scene import Scene
from benchmarks.faults.site import MEMORY, WEIGHTS, Site
from benchmarks.faults.victim import Victim, until
from nmt.models.tuned import ADAPTER_FILE
from nmt.subprocesses import Child
from server.jobs import supervisor
from server.usecases.tuned_folders import has_whole_weights, secure_weights
from server.workspace import Workspace
from tmx.errors import StorageError
from tmx.store.retraining.jobs import LEASE, Job, State, end_job, enqueue, find_job
from tmx.store.retraining.tables import jobs
from tmx.store.retraining.versions import KEPT_VERSIONS, Learned, promote, versions_in_service

_BASE = {"base": "base", "base_fingerprint": "base", "lm": None}
_EARLIER = KEPT_VERSIONS + 1


class Promoting(Scene):
    @classmethod
    def prepare(cls, site: Site) -> None:
        super().prepare(site)
        with site.opened() as workspace:
            for _ in range(_EARLIER):
                add_version(workspace)

    def start(self, **options: Any) -> Victim:
        with self.site.opened() as workspace:
            self._job = enqueue(workspace.store, MEMORY, "asked", {})
        version = _BASE | {"parent": _EARLIER, "trained_on": [1, 2], "gate_fitted_on": [3]}
        plan = {
            "adapter": str(self.site.settings.tuned_models / self._job.folder / ADAPTER_FILE),
            "weights": WEIGHTS.hex(),
            "outcome": ["It did better.", {}, version, [[1, "before", "after", 2, 1]]],
        }
        (self.site.given / f"job-{self._job.id}.json").write_text(json.dumps(plan))
        return self.site.start("worker", before=_train_at_once, **options)

    def attempt(self) -> bool:
        return self._work(self.victim)

    def outcome(self, went_through: bool) -> str:
        with self.site.as_it_is():
            pass
        with self.site.opened() as workspace:
            job = find_job(workspace.store, self._job.id)
            [serving] = versions_in_service(workspace.store, MEMORY)
        assert (self.site.settings.tuned_models / serving.folder / ADAPTER_FILE).read_bytes() == WEIGHTS
        assert serving.checksums and has_whole_weights(self.site.settings.tuned_models, serving)
        assert (serving.folder == job.folder) == (job.state == State.DONE), job
        return "promoted" if job.state == State.DONE else "not promoted"

    def recover(self) -> None:
        with self.site.as_it_is() as connection:
            # Rather than wait for it to lapse.
            due = jobs.c.lease_until <= datetime.now(UTC) + LEASE
            connection.execute(update(jobs).where(due).values(lease_until=datetime.now(UTC)))
        with self.site.opened() as workspace:
            is_queued = find_job(workspace.store, self._job.id).active
        worker = self.site.start("worker", before=_train_at_once) if is_queued else self.start()
        assert self._work(worker) and self.outcome(True) == "promoted", worker.printed

    def _work(self, worker: Victim) -> bool:
        def has_ended() -> bool:
            with suppress(StorageError):
                return not find_job(workspace.store, self._job.id).active
            return False

        with self.site.opened() as workspace:
            until(lambda: worker.status is not None or has_ended(), "a job to end", every=0.3)
        return worker.stop() == 0


def _train_at_once() -> None:
    def stand_in(_module: str, job: str, environment: dict[str, str], **options: Any) -> Child:
        root = {"PYTHONPATH": str(Path(__file__).parents[2])}
        return Child("benchmarks.faults.trainer", job, environment=environment | root, **options)

    supervisor.Child = stand_in
    # At the lowest priority it would starve on a busy machine.
    supervisor.lower_priority = lambda pid: None


def add_version(workspace: Workspace, trained_on: frozenset[int] = frozenset()) -> Job:
    store = workspace.store
    job = enqueue(store, MEMORY, "asked", {}, claimed=True)
    (folder := workspace.settings.tuned_models / job.folder).mkdir(parents=True)
    (folder / ADAPTER_FILE).write_bytes(WEIGHTS)
    parent = next((version.number for version in versions_in_service(store, MEMORY)), None)
    described = _BASE | {"folder": job.folder, "report": {}, "checksums": secure_weights(folder)}
    with store.writing() as connection:
        end_job(connection, job.id, State.DONE, "It did better.", {})
        promote(connection, MEMORY, Learned(trained_on), parent, **described)
    return job
