"""Simulated post-edits to tune on, and versions that were never trained."""

import random

from nmt.models.tuned import ADAPTER_FILE
from tests.memory_helpers import DEFAULT
from tmx.store.retraining.example_changes import add_examples
from tmx.store.retraining.jobs import State, end_job, enqueue
from tmx.store.retraining.versions import Learned, promote, versions_of

# A client who has a word of their own for each thing. All are masculine, so one pattern fits.
THINGS = {
    "valve": "Schieber",
    "screen": "Monitor",
    "truck": "Laster",
    "elevator": "Lift",
    "computer": "Rechner",
    "container": "Bottich",
    "tractor": "Schlepper",
    "oven": "Herd",
    "report": "Rapport",
    "generator": "Dynamo",
}
PEOPLE = [
    "Anna",
    "Michael",
    "Susanne",
    "Robert",
    "Barbara",
    "Martin",
    "Elisabeth",
    "Thomas",
    "Laura",
    "David",
]
DEEDS = {
    "checks": "prüft",
    "needs": "benötigt",
    "sells": "verkauft",
    "cleans": "reinigt",
    "describes": "beschreibt",
}
PLACES = [
    "Berlin",
    "Hamburg",
    "London",
    "Madrid",
    "Istanbul",
    "Dublin",
    "Oslo",
    "Amsterdam",
    "Paris",
    "Budapest",
]


def simulated_post_edits(count):
    draw, pairs = random.Random(0), {}
    while len(pairs) < count:
        who, does, what, where = (draw.choice(list(words)) for words in (PEOPLE, DEEDS, THINGS, PLACES))
        pairs[f"{who} {does} the {what} in {where}."] = f"{who} {DEEDS[does]} den {THINGS[what]} in {where}."
    return list(pairs.items())


def add_version(workspace, trained_on=(), gate_fitted_on=(), memory=DEFAULT, base="weights", examples=()):
    """As a job would leave it, with a folder. Gives that folder."""
    store = workspace.store
    job = enqueue(store, memory, "asked", {}, claimed=True)
    folder = workspace.settings.tuned_models / job.folder
    folder.mkdir(parents=True)
    (folder / ADAPTER_FILE).touch()
    serving = (v for v in versions_of(store, memory) if (v.state, v.base_fingerprint) == ("in service", base))
    parent = next((version.number for version in serving), None)
    report = _report(len(trained_on), base)
    described = {
        "base": base,
        "base_fingerprint": base,
        "folder": job.folder,
        "lm": None,
        "report": report,
    }
    with store.writing() as connection:
        end_job(connection, job.id, State.DONE, "Done.", report)
        add_examples(connection, job.id, examples)
        promote(connection, memory, Learned(set(trained_on), set(gate_fitted_on)), parent, **described)
    return folder


def _report(trained, base):
    """Without `changes`, as the first release wrote it."""
    lower = {"old": 50, "new": 40, "significant": "lower"}
    return {
        "outcome": "promoted",
        "replaces": base,
        "scores": {"ter": lower, "loss": lower, "general": None},
        "data": {"training": trained},
        "notes": [],
    }


def states(workspace, memory=DEFAULT):
    return [version.state for version in versions_of(workspace.store, memory)]
