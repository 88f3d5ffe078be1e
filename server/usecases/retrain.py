"""Asking for a retraining."""

from dataclasses import asdict

from nmt.progress import Progress
from server.announcement import is_served
from server.jobs.supervisor import supervise
from server.retraining.clock import Reading
from server.retraining.options import RetrainOptions
from server.workspace import Workspace
from tmx.store.memories import Memory
from tmx.store.retraining.jobs import Job, enqueue, find_job


def queue_retraining(
    workspace: Workspace, memory: Memory, options: RetrainOptions, claimed: bool = False
) -> Job:
    """For a worker to run, unless it is `claimed`."""
    # A file that cannot be used is found now.
    options.general_text(memory.pair)
    return enqueue(workspace.store, memory, "asked", asdict(options), claimed)


def retrain_now(workspace: Workspace, memory: Memory, options: RetrainOptions, progress: Progress) -> Job:
    """Gives the job once it has ended."""

    def show(reading: Reading) -> None:
        progress(reading.stage, int(1000 * reading.share_done), 1000)

    job = queue_retraining(workspace, memory, options, claimed=True)
    # Someone is waiting for it, and at the lowest priority any busy program would bring it to a halt.
    supervise(workspace, job, show, low_priority=is_served(workspace.settings.home))
    return find_job(workspace.store, job.id)
