"""`python -m benchmarks.faults.models`

A real retraining of t5-small while PostgreSQL restarts, then damage to that model and to a copy of the cache.
"""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.faults.damage import DAMAGES, flip_a_bit
from benchmarks.faults.site import MEMORY
from benchmarks.postgres import Postgres, own_postgres
from benchmarks.serving import COMMAND, MODEL, learn, scratch_home, serving
from nmt.fusion.served_gate import GateFile
from nmt.fusion.settings import FusionSettings
from nmt.models.cache import distrust, is_compiled
from nmt.models.tuned import ADAPTER_FILE, Tuned
from server.models import Models
from server.settings import Settings
from server.usecases.tuned_folders import has_whole_weights
from server.workspace import Workspace
from tests.tuning_helpers import simulated_post_edits
from tmx.store.retraining.jobs import active_jobs
from tmx.store.retraining.versions import versions_in_service

_UNSEEN = [source for source, _ in simulated_post_edits(120)[110:]]


def retrain_through_restarts(workspace: Workspace, postgres: Postgres) -> None:
    """One at each stage that the job reports."""
    learn(simulated_post_edits(110))
    modes, seen = cycle(["fast", "immediate"]), {""}
    with subprocess.Popen([*COMMAND, "retrain", *MODEL, "--json"], stdout=subprocess.PIPE) as retraining:
        while retraining.poll() is None:
            time.sleep(0.5)
            for stage in {job.stage for job in active_jobs(workspace.store)} - seen:
                seen.add(stage)
                postgres.stop(next(modes))
                time.sleep(3)
                postgres.start()
        message = json.load(retraining.stdout)["message"]
    print(f"A retraining, through {len(seen) - 1} restarts of 3 s: {message}", flush=True)


def count_noticed(what: str, files: list[Path], is_whole: Callable[[], bool]) -> None:
    noticed = 0
    for file in files:
        content = file.read_bytes()
        for damage in DAMAGES.values():
            assert is_whole()
            damage(file)
            noticed += not is_whole()
            file.write_bytes(content)
    print(f"{what}: {noticed} of {len(files) * len(DAMAGES)} damages noticed", flush=True)


def milliseconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


def compiled_files(cache: Path, part: str = "*") -> list[Path]:
    return [file for file in cache.glob(f"{part}/*/*") if file.is_file()]


def damage_each_file(workspace: Workspace) -> None:
    settings, [version] = workspace.settings, versions_in_service(workspace.store, MEMORY)
    cache, folder = settings.cache, settings.tuned_models / version.folder
    with closing(Models(settings, MODEL[-1])) as models:
        base = models.base(MEMORY.pair)
    tuned = Tuned(base.checkpoint, base.folder, folder)
    for what, weights, place, compiler in (
        ("The compiled model", base.checkpoint, cache, "nmt.models.compiler"),
        ("The compiled gate", GateFile(FusionSettings.gate), cache, "nmt.fusion.compiler"),
        ("The tuned graphs", tuned, folder, "nmt.models.tuned_compiler"),
    ):
        check = partial(is_compiled, weights, place, "cpu", compiler)
        count_noticed(what, compiled_files(place, compiler.split(".")[1]), check)
        distrust(place)
        print(f"  Checking takes {milliseconds(check):.1f} ms of CPU, and then {milliseconds(check):.1f}")
    whole = partial(has_whole_weights, settings.tuned_models, version)
    count_noticed("The tuned weights", list(folder.glob("*.safetensors")), whole)
    print(f"  Checking takes {milliseconds(whole):.1f} ms of CPU, and then {milliseconds(whole):.2f}")


def see_it_mended(settings: Settings) -> None:
    def suggestions() -> tuple[str, list[str]]:
        answer = server.translate(*_UNSEEN)
        return answer["model"], [segment["text"] for segment in answer["segments"]]

    [tuned] = settings.tuned_models.iterdir()
    with serving() as server:
        before = suggestions()
    for record in settings.cache.glob("models/*/checked/*"):
        # Without its checksums the whole folder would be compiled again, and no record read.
        if record.name != "checksums.json":
            flip_a_bit(record)
    with serving() as server:
        print(f"With a bit flipped in each record, the same suggestions: {suggestions() == before}")
        for file in (*compiled_files(settings.cache), *compiled_files(tuned)):
            flip_a_bit(file)
        # Longer than the server takes to look.
        time.sleep(12)
        print(f"And in each compiled file, under a running server: {suggestions() == before}", flush=True)
        flip_a_bit(tuned / ADAPTER_FILE)
        print(f"With one in the adapter, {suggestions()[0]} serves in place of {before[0]}")


def main() -> None:
    with closing(Models(Settings.from_environment(), MODEL[-1])) as models:
        models.fusion(MEMORY.pair)
        compiled = models.base(MEMORY.pair).folder
    with scratch_home() as home, own_postgres() as postgres:
        shutil.copytree(compiled, home / "cache" / "models" / compiled.name)
        os.environ.update(TASHIH_CACHE=str(home / "cache"), TASHIH_DATABASE_URL=postgres.new_database())
        with closing(Workspace(Settings.from_environment())) as workspace:
            retrain_through_restarts(workspace, postgres)
            damage_each_file(workspace)
            see_it_mended(workspace.settings)


if __name__ == "__main__":
    main()
