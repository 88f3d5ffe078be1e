"""What `benchmarks.waits` works on: files and a home of one size, in the current folder.

Memories and files are simulated, by joining halves of real sentences. What the model translates is FLORES, on
which nothing of the engine, the gates or the retraining was tuned.
"""

import gzip
import random
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import read_rows
from benchmarks.files import write_file
from benchmarks.manuscripts import as_markdown, as_word, paragraphs
from benchmarks.memory import FORMATS, Simulation
from benchmarks.serving import write_table
from lang.codes import Pair
from server.settings import Settings
from server.usecases.manuscripts import extract_manuscript
from server.usecases.signing_in import hash_of
from server.workspace import Workspace
from tests.tuning_helpers import add_version, simulated_post_edits
from tmx.documents.document import Suggestion
from tmx.documents.reading import open_document
from tmx.exchange.languages import Languages
from tmx.store.accounts.users import add_user
from tmx.store.dashboard.tally import catch_up
from tmx.store.memories import DEFAULT, Memory

PAIR = Pair("en", "de")
PASSWORD = "a long password"
_TABLES = "testsets/en-de.newstest2014", "streams/en-de.emea"


class Size(NamedTuple):
    entries: int
    """Of the memory, and of a corpus."""
    terms: int
    segments: int
    """Of a file that needs no model."""
    lines: int
    """For the model."""
    users: int


SIZES = {
    "small": Size(entries=200, terms=10, segments=10, lines=1, users=2),
    "usual": Size(entries=5000, terms=2000, segments=500, lines=3, users=10),
    "large": Size(entries=50_000, terms=20_000, segments=5000, lines=30, users=100),
}


class Texts(NamedTuple):
    unseen: list[str]
    edits: list[tuple[str, str, str]]
    """Source, target and MT, of which the memory has none."""


def write_inputs(data: Path, size: Size) -> Texts:
    simulation = Simulation(data, _TABLES)
    pairs = simulation.distinct_pairs(size.entries + 2 * size.segments)
    known, new = pairs[: size.entries], pairs[size.entries :]
    edits = [(source, target, simulation.changed(target)) for source, target in new]
    earlier, job = edits[: size.segments], edits[size.segments :]
    real = [(row["en"], row["de"]) for row in read_rows(data, "testsets/flores200-devtest")]
    _write_memories(known, earlier, job, size)
    _write_job(known[: size.segments], job)
    _write_manuscripts(paragraphs(data, size.segments))
    _write_lines("lines.txt", [source for source, _ in real[: size.lines]])
    write_table(Path("stream.tsv"), [*known[: 20 * size.lines], *real[: 1 + size.lines // 5]])
    for side, name in enumerate(("paper.en.txt", "paper.de.txt")):
        _write_lines(name, [pair[side] for pair in job[: size.segments // 10]])
    return Texts([source for source, _ in real], job)


def furnish(settings: Settings, size: Size) -> None:
    """Gives a home that has learned the files its users, and a tuned model's record."""
    with closing(Workspace(settings)) as workspace:
        add_user(workspace.store, "admin", hash_of(PASSWORD), is_admin=True)
        for number in range(2, size.users + 1):
            add_user(workspace.store, f"user-{number}", None)
        add_version(workspace, memory=Memory(PAIR, DEFAULT))
        catch_up(workspace.store)


def _write_memories(known: list, earlier: list, job: list, size: Size) -> None:
    head, unit, foot = (part.replace('"en"', '"de"').replace('"tr"', '"en"') for part in FORMATS["tmx"])
    for name, rows in ("memory.tmx", known), ("more.tmx", job):
        Path(name).write_text(head + "".join(unit.format(*row) for row in rows) + foot, encoding="utf-8")
    Path("more.tmx.gz").write_bytes(gzip.compress(Path("more.tmx").read_bytes()))
    write_table(Path("corpus.tsv"), known)
    write_table(Path("edits.tsv"), earlier, ("source", "target", "mt"))
    write_table(Path("style.tsv"), simulated_post_edits(120))
    # Nearly all of a glossary is absent from any one text.
    words, draw = (
        sorted({word for source, _ in known for word in source.split() if word.isalpha()}),
        random.Random(0),
    )
    terms = [(" ".join(draw.sample(words, 2)), f"Begriff {number}") for number in range(size.terms - 1)]
    write_table(Path("terms.tsv"), [("patient", "Patient"), *terms], PAIR)
    write_table(Path("more-terms.tsv"), [(source, "Wort") for source, _ in terms[: size.terms // 10]], PAIR)


def _write_job(remembered: list, job: list) -> None:
    for name in "remembered.xlf", "trados.sdlxliff", "messages.po":
        write_file(Path(name), remembered)
    filled = Path("pre-filled.xlf")
    write_file(filled, [(source, target) for source, target, _ in job])
    confirmed = filled.read_bytes().replace(b'state-qualifier="mt-suggestion"', b'state="translated"')
    Path("edited.xlf").write_bytes(confirmed)
    write_file(filled, [(source, mt) for source, _, mt in job])
    _write_lines("reference.txt", [target for _, target, _ in job])
    _write_lines("hypothesis.txt", [mt for _, _, mt in job])


def _write_manuscripts(text: list[list[str]]) -> None:
    Path("paper.md").write_bytes(as_markdown(text))
    Path("paper.docx").write_bytes(as_word(text))
    Path("paper.xlf").write_bytes(extract_manuscript(Path("paper.docx"), Languages(*PAIR))[0])
    document = open_document(Path("paper.xlf"), None)
    for unit in document.units:
        document.fill(unit, Suggestion(unit.source, "mt"))
    Path("paper.xlf").write_bytes(document.to_bytes(PAIR.target))


def _write_lines(name: str, lines: list[str]) -> None:
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
