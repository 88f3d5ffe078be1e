"""Real retrainings of t5-small, on simulated post-edits."""

import json
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from lang.codes import Pair
from server.models import Models
from server.usecases.translation.systems import system_of
from tests.tuning_helpers import simulated_post_edits
from tmx.store.memories import Memory
from tmx.store.retraining.jobs import find_job
from tmx.store.retraining.versions import learned_by, versions_of

pytest_plugins = ["tests.databases", "tests.commands", "tests.servers"]

T5 = "google-t5/t5-small"
MEMORY = Memory(Pair("en", "de"), "default")
EDITS = simulated_post_edits(180)
UNSEEN = "Peter needs the elevator."


@pytest.fixture
def learn(run, tmp_path):
    def learn(pairs):
        rows = [("source", "target"), *pairs]
        (tmp_path / "edits.tsv").write_text("".join(f"{one}\t{other}\n" for one, other in rows), "utf-8")
        run("learn", "edits.tsv", "--pair", "en-de")

    return learn


def wait_for(workspace, job_id, condition):
    deadline = time.monotonic() + 600
    while not condition(job := find_job(workspace.store, job_id)):
        assert job.active and time.monotonic() < deadline, job
        time.sleep(0.2)
    return job


def test_two_retrainings_in_a_row_reach_a_running_server_and_can_be_undone(sqlite, learn, run, start, t5):
    learn(EDITS[:110])
    server, stop = start(), threading.Event()

    def served(**fields):
        status, answer = server.post("translate", segments=[{"text": UNSEEN}], **fields)
        assert status == 200
        return answer["model"]

    def keep_asking():
        seen = []
        while not stop.wait(1):
            seen.append(served())
        return [*seen, served()]

    with ThreadPoolExecutor(1) as translator:
        asking = translator.submit(keep_asking)
        try:
            job = wait_for(sqlite, server.post("retrain")[1]["id"], lambda job: not job.active)
        finally:
            stop.set()
    assert (job.state, job.report["outcome"]) == ("done", "promoted"), job
    assert list(dict.fromkeys(asking.result())) == [T5, f"{T5}+v1"]
    assert "Version 1 is now in service" in run("jobs", "show", str(job.id)).out
    examples = run("models", "show", "1", "--json")["report"]["examples"]
    assert examples and all((one["source"], one["reference"]) in EDITS for one in examples)
    assert sum(map(job.report["changes"].get, ("better", "worse", "level"))) == job.report["data"]["held_out"]
    assert examples[0]["source"] not in json.dumps(job.report)

    learn(EDITS[110:])
    second = run("retrain", "--model", T5, "--processes", "2", "--lm", "distilbert/distilgpt2", "--json")[
        "report"
    ]
    assert (second["replaces"], second["settings"]["processes"]) == (f"{T5}+v1", 2)
    assert second["data"]["new"] == len(EDITS) - job.report["data"]["training"]
    assert (second["outcome"], second["lm"]["earns_its_time"]) == ("promoted", False), second
    assert served() == f"{T5}+v2"
    first_learned, both_learned = (learned_by(sqlite.store, one) for one in versions_of(sqlite.store, MEMORY))
    assert first_learned.trained_on < both_learned.trained_on

    run("models", "rollback")
    assert (served(), served(plain=True)) == (f"{T5}+v1", T5)
    with closing(Models(sqlite.settings, T5)) as models:
        tuned = system_of(sqlite, models, MEMORY)
        assert tuned.engine.unaided([UNSEEN]) == ["Peter benötigt den Lift."]
        assert "Lift" not in models.engine(MEMORY.pair).unaided([UNSEEN])[0]
        loaded = weakref.ref(tuned.engine.scheduler)
        models.unload([tuned.tuning.folder])
        assert loaded()
        models.unload([tuned.tuning.folder], idle_seconds=0)
        assert not loaded()
    with closing(Models(replace(sqlite.settings, tuned_mb=200), T5)) as room_for_one:
        first, second = (sqlite.settings.tuned_models / v.folder for v in versions_of(sqlite.store, MEMORY))
        loaded = weakref.ref(room_for_one.fusion(MEMORY.pair, first))
        assert loaded()
        room_for_one.fusion(MEMORY.pair, second)
        assert not loaded()

    assert run("memory", "forget", "--import", "1", "--yes", "--json")["retired"] == [1, 2]
    assert served() == T5
    assert not list(sqlite.settings.tuned_models.iterdir())


def test_a_job_that_is_killed_or_cancelled_ends_and_leaves_a_working_server(sqlite, learn, run, start, t5):
    learn(EDITS[:110])
    server = start()

    def running():
        job = wait_for(sqlite, server.post("retrain")[1]["id"], lambda job: job.stage == "Choosing the data")
        return job, psutil.Process(server.process.pid).children(recursive=True)

    job, processes = running()
    assert processes[0].nice() > psutil.Process().nice() or psutil.Process().nice() == 19
    processes[0].kill()
    assert "was killed" in wait_for(sqlite, job.id, lambda job: not job.active).message
    job, processes = running()
    assert "cancelled" in run("jobs", "cancel", str(job.id)).out
    assert not psutil.wait_procs(processes, 60)[1]
    assert server.post("translate", segments=[{"text": UNSEEN}])[1]["model"] == T5
    assert [job["state"] for job in run("jobs", "--json")["jobs"]] == ["cancelled", "failed"]


def test_misaligned_pairs_are_listed_and_nothing_is_trained(sqlite, learn, run, t5):
    sources, targets = zip(*EDITS[:110], strict=True)
    learn(zip(sources, targets[1:], strict=False))
    printed = run("retrain", "--model", T5).out
    assert "Nothing was trained" in printed and "as misaligned" in printed
    set_aside = run("jobs", "show", "1", "--json")["report"]["set_aside"]
    assert len(set_aside) > 80 and set_aside[0]["source"] in sources
    assert "Anna" not in json.dumps(run("jobs", "--json"))
    assert not list(sqlite.settings.tuned_models.iterdir())


def test_what_is_too_little_or_does_not_fit_is_declined_plainly(sqlite, learn, run, t5, tmp_path):
    learn(EDITS[:30])
    assert "it takes 100 new segments, and default (en-de) has 30" in run("retrain", "--model", T5).out
    learn(EDITS)
    assert "raise it with --minutes" in run("retrain", "--model", T5, "--minutes", "0.01").out
    (tmp_path / "general.txt").write_text("One sentence.\n")
    assert "needs 40 sentences" in run("retrain", "--general", "general.txt", status=2).err
    assert "not a model folder" in run("retrain", "--model", "./missing", status=2).err
