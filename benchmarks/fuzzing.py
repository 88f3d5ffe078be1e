"""Feeds changed files to every reader. Anything but a result or a one-line refusal is a finding.

So is a slow case, and a file that we write and cannot read again.
Run with `python -m benchmarks.fuzzing DATA [--cases 20000] [--seed 0] [--keep FOLDER]`.
"""

import json
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.data import arguments
from benchmarks.fuzzing_mutations import mutated
from benchmarks.fuzzing_samples import samples
from lang.codes import LanguageError
from server.settings import Settings
from server.usecases.alignment.reading import read_dictionary, read_document
from server.usecases.backup import back_up, restore
from server.usecases.corpus.files import CorpusFiles
from server.usecases.learning.learn import LearnOptions, learn_files
from server.usecases.memory_export import export_memory
from server.workspace import Workspace
from tmx.documents.document import Edit, Status, Suggestion
from tmx.documents.in_memory import as_path
from tmx.documents.reading import BILINGUAL_ENDINGS, open_document, open_manuscript
from tmx.errors import InputError
from tmx.exchange.languages import Languages, key_if_known
from tmx.exchange.tmx_reading import TmxFile
from tmx.glossary.reading import languages_in, read_glossary
from tmx.manuscripts.extracting import to_xliff
from tmx.manuscripts.merging import EditedXliff
from tmx.placement import model_text, place_tags

SLOW_SECONDS = 2
_TR_EN = Languages("tr", "en")


class Outcome(NamedTuple):
    path: Path
    refused: bool
    seconds: float
    """Of processor time."""
    fault: str = ""


class _Broken(Exception):
    """A file of our own writing was refused."""


@contextmanager
def _own_file() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise _Broken(error) from error


class Readers:
    """Each does with a file what a command would."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.workspace = Workspace(Settings(folder / "home", folder))

    def of(self, ending: str) -> Sequence[Callable[[Path], object]]:
        if ending in BILINGUAL_ENDINGS:
            return [self.translate] * 3 + [self.learn] + [EditedXliff] * (ending == ".xlf")
        return {
            **dict.fromkeys([".docx", ".md"], (self.translate, self.merge)),
            **dict.fromkeys([".tmx", ".gz"], (self.corpus, self.learn)),
            **dict.fromkeys([".tsv", ".csv"], (self.corpus, self.learn, self.glossary)),
            **dict.fromkeys([".tbx", ".xlsx", ".tab"], (self.glossary,)),
            ".txt": [self.translate, self.align, self.glossary],
            ".pdf": [self.align],
            ".dic": [lambda path: read_dictionary(path, _TR_EN)],
            ".zip": [self.restore],
        }[ending]

    def translate(self, path: Path) -> None:
        document = open_document(path)
        for number, unit in enumerate(unit for unit in document.units if unit.status is not Status.LOCKED):
            target = place_tags(unit.source, " ".join(model_text(unit.source).split()[::-1]), [])
            document.fill(unit, Suggestion(target, "mt", "model", ("A warning.",)))
            if number % 2:
                document.edit(unit, Edit(target, Status.CONFIRMED, "editor", datetime.now(UTC)))
        with _own_file():
            again = open_document(as_path(path.name, document.to_bytes("en")))
        if document.is_bilingual:
            assert {unit.source.text for unit in again.units} == {unit.source.text for unit in document.units}

    def merge(self, path: Path) -> None:
        manuscript = open_manuscript(path, "tr")
        if manuscript.units:
            with _own_file():
                EditedXliff(as_path("a.xlf", to_xliff(manuscript.units, path, _TR_EN))).merge_into(
                    manuscript, path
                )

    def learn(self, path: Path) -> None:
        languages = _TR_EN if path.suffix in (".tsv", ".csv", ".gz") else None
        [learned] = learn_files(self.workspace, [path], languages, options=LearnOptions(any_language=True))
        if learned.stored.added and learned.stored.id % 50 == 0:
            export_memory(self.workspace, learned.stored.memory.pair, None, self._folder / "export.tmx")
            with _own_file():
                list(TmxFile(self._folder / "export.tmx", None))

    def corpus(self, path: Path) -> None:
        list(CorpusFiles([path], None if path.suffix == ".tmx" else _TR_EN).rows("", _quietly))

    def glossary(self, path: Path) -> None:
        named = list({key_if_known(tag): tag for tag in languages_in(path)}.values())
        read_glossary(path, Languages(*named[:2]) if len(named) > 1 else _TR_EN)

    def align(self, path: Path) -> None:
        read_document(path, "tr", presplit=False)

    def restore(self, path: Path) -> None:
        with TemporaryDirectory() as home, closing(Workspace(Settings(Path(home), Path(home)))) as workspace:
            restore(workspace, path, _quietly)

    def backup_of(self, memory: bytes) -> bytes:
        (self._folder / "first.tmx").write_bytes(memory)
        learn_files(self.workspace, [self._folder / "first.tmx"])
        back_up(self.workspace, self._folder / "first.zip", _quietly)
        return (self._folder / "first.zip").read_bytes()


def _quietly(stage: str, done: int, total: int) -> None:
    pass


def outcomes(folder: Path, data: Path | None, seed: int, cases: int) -> Iterator[Outcome]:
    """Each format gets an equal share, but for backups, which take far longer."""
    readers, originals = Readers(folder), samples(data)
    with closing(readers.workspace):
        backup = readers.backup_of(originals["memory.tmx"])
        by_ending = defaultdict(list)
        for name in originals:
            by_ending[Path(name).suffix].append(name)
        for number in range(cases):
            chance = Random(f"{seed} {number}")
            name = chance.choice(chance.choice(list(by_ending.values()))) if number % 200 else "backup.zip"
            path = folder / f"{number}-{name}"
            path.write_bytes(mutated(originals.get(name, backup), chance))
            yield _outcome(chance.choice(readers.of(path.suffix)), path)
            path.unlink()


def _outcome(read: Callable[[Path], object], path: Path) -> Outcome:
    began, refused, fault = time.process_time(), False, ""
    try:
        read(path)
    except (InputError, LanguageError) as error:
        refused = True
        fault = "" if path.name in str(error) else f"a refusal that does not name the file: {error}"
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        *_, ours = (frame for frame in frames if "site-packages" not in frame.filename)
        fault = f"{type(error).__name__} in {Path(ours.filename).name}, {ours.name}: {error}"
    return Outcome(path, refused, time.process_time() - began, fault)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the files of the findings")
    options = parser.parse_args()
    counts: Counter[str] = Counter(read=0, refused=0, findings=0)
    slowest = 0.0
    with TemporaryDirectory() as folder:
        for path, refused, seconds, fault in outcomes(
            Path(folder), options.data, options.seed, options.cases
        ):
            fault = fault or "slow" * (seconds > SLOW_SECONDS)
            counts["findings" if fault else "refused" if refused else "read"] += 1
            slowest = max(slowest, seconds)
            if fault:
                print(f"{path.name}\t{fault[:200]!r}", flush=True)
                if options.keep:
                    (options.keep / path.name).write_bytes(path.read_bytes())
    print(json.dumps({**counts, "slowest_seconds": round(slowest, 2)}))
    raise SystemExit(bool(counts["findings"]))


if __name__ == "__main__":
    main()
