"""The commands that `benchmarks.waits` times. Each journey begins with a copy of the same home."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import click

from benchmarks.serving import COMMAND, MODEL, Cost, cost_of_command, cost_so_far
from benchmarks.waits.inputs import PASSWORD, SIZES, Size
from server.cli.main import tashih

SETTING_UP = ["learn memory.tmx", "learn edits.tsv --pair en-de", "glossary add terms.tsv"]
SERVE = "serve --port 0 --opus-cat 0 --opus-cat-memory default --no-worker"
SMALL_ONLY = {"retraining"}

_MAY_COMPILE = "translate lines.txt", "corpus align"
"""A model's first use is not what is timed."""
_TINY = " ".join(
    f"--set {setting}" for setting in ("encoder_layers=1", "decoder_layers=1", "width=64", "vocabulary=1000")
)

JOURNEYS = {
    "translating": [
        "translate lines.txt --pair en-de",
        "translate lines.txt --pair en-de --plain",
        "replay stream.tsv --pair en-de --history {history}",
    ],
    "files": [
        "translate remembered.xlf -o out.xlf",
        "translate trados.sdlxliff -o out.sdlxliff",
        "translate messages.po -o out.po",
        "translate pre-filled.xlf -o out.xlf",
        "learn edited.xlf",
        "report edited.xlf",
        "report edited.xlf -o bill.xlsx",
        "report edited.xlf -o bill.html",
        "extract paper.docx --pair en-de -o out.xlf",
        "extract paper.md --pair en-de -o out.xlf",
        "merge paper.xlf -o out.docx",
        "score hypothesis.txt reference.txt --pair en-de",
    ],
    "memory": [
        "report",
        "memory list",
        "memory export out.tmx",
        "glossary list",
        "glossary export out.tbx",
        "glossary suggest",
        "glossary remove patient",
        "memory create client --pair en-de",
        "memory set client --reference default",
        "memory forget --import 2 --memory default --yes",
        "memory forget --all --memory client --yes",
    ],
    "models": [
        "models list",
        "models show 1",
        "models rollback",
        "models use 1",
        "models schedule --never",
        "retrain --queue",
        "jobs",
        "jobs show 1",
        "jobs cancel 2",
        "worker",
    ],
    "admin": [
        "--help",
        "token",
        "user add new",
        "user password new",
        "user set new --enabled",
        "user grant new write",
        "user list",
        "user token add new",
        "user token list new",
        "user token revoke new 1",
        "user revoke new",
        "user remove new",
        "omegat install --config-dir omegat",
        "doctor --config-dir omegat",
        "backup backup.zip",
        "restore backup.zip",
    ],
    "corpora": [
        "corpus align paper.en.txt paper.de.txt --pair en-de -o out.tsv",
        "corpus clean corpus.tsv --pair en-de -o out.tsv",
        "corpus split corpus.tsv --pair en-de --test 10% -o parts",
        f"corpus augment lines.txt --pair de-en -o out.tsv --model {MODEL[-1]}",
    ],
    "training": [f"train corpus.tsv --pair en-de --steps 1 -o trained {_TINY}"],
    "retraining": [
        "memory create style --pair en-de",
        "learn style.tsv --pair en-de --memory style",
        "retrain --memory style",
    ],
}


def cost_of(line: str, size: Size, environment: dict[str, str]) -> Cost:
    if line == "worker":
        with started(line, environment) as (_, _, cost):
            return cost
    if line.startswith("restore"):
        environment = environment | {"TASHIH_HOME": "restored"}
    words = line.format(history=20 * size.lines).split()
    run = partial(cost_of_command, [*COMMAND, *words], env=environment, input=PASSWORD)
    if size == SIZES["small"] and line.startswith(_MAY_COMPILE):
        run()
    return run()


@contextmanager
def started(line: str, environment: dict[str, str]) -> Iterator[tuple[subprocess.Popen[str], str, Cost]]:
    """A command that stays, with its first line and the wait for that."""
    began, pipes = time.perf_counter(), {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, *line.split()], env=environment, text=True, **pipes) as process:
        try:
            yield process, process.stdout.readline(), cost_so_far(process.pid, Cost(began, 0, 0))
        finally:
            process.terminate()


def untimed_commands() -> list[str]:
    lines = [*SETTING_UP, SERVE, *(line for journey in JOURNEYS.values() for line in journey)]
    return [name for name in _names(tashih) if not any(f"{line} ".startswith(f"{name} ") for line in lines)]


def _names(command: click.Command, name: str = "") -> Iterator[str]:
    if not isinstance(command, click.Group):
        yield name
        return
    context = click.Context(command)
    for word in command.list_commands(context):
        yield from _names(command.get_command(context, word), f"{name} {word}".strip())
