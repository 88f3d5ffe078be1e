"""Splitting a corpus into train, dev and test."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from nmt.corpus.parts import Splitter
from nmt.corpus.synthetic import Synthetic, leaks
from nmt.progress import Progress
from server.usecases.corpus.files import (
    WHY_AND_WHERE,
    CorpusFiles,
    as_synthetic,
    check_outputs,
    texts_of,
    with_reason,
    write_all,
)
from tmx.errors import InputError
from tmx.exchange.corpus_files import Row

PARTS = TRAIN, DEV, TEST = "train", "dev", "test"
LEFT_OUT = NEAR_DUPLICATE, LEAK, EMPTY = "near_duplicate", "synthetic_leak", "empty"
LEFT_OUT_FILE = "left-out.tsv"
_USUAL_SHARE, _USUAL_MOST = 0.05, 2000


@dataclass(frozen=True)
class SplitOptions:
    dev: float | None = None
    test: float | None = None
    """A number of rows, or below 1 a share of them."""
    seed: int = 0
    column: str | None = None
    """The one that names the document, if it has none of the usual names."""
    by_document: bool = True

    def document_of(self, row: Row) -> str:
        if not self.by_document:
            return ""
        return row.columns.get(self.column, "").strip() if self.column else row.document


class Split(NamedTuple):
    rows: Counter[str]
    """Of each part, and of each reason for being left out."""
    documents: int
    without_document: int
    synthetic: int
    """Of those in train."""


def split_corpus(
    files: CorpusFiles, options: SplitOptions, folder: Path, ending: str, progress: Progress
) -> Split:
    paths = {part: folder / f"{part}{ending}" for part in PARTS}
    if folder.exists():
        check_outputs([*paths.values(), folder / LEFT_OUT_FILE], files.opened)
    corpus = _Corpus(files, options, progress)
    corpus.hold_out()
    verdicts = corpus.verdicts

    def rows_of(part: str) -> Iterator[Row]:
        rows = files.rows(f"Writing {part}", progress)
        return (row for (_, row), verdict in zip(rows, verdicts, strict=True) if verdict == part)

    def left_out() -> Iterator[Row]:
        rows = files.rows("Writing what is left out", progress)
        return (with_reason(*one, why) for one, why in zip(rows, verdicts, strict=True) if why in LEFT_OUT)

    folder.mkdir(parents=True, exist_ok=True)
    write_all(
        {path: (corpus.names, partial(rows_of, part)) for part, path in paths.items()}
        | {folder / LEFT_OUT_FILE: ([*WHY_AND_WHERE, *corpus.names], left_out)},
        files.languages,
    )
    loose = corpus.without_document
    synthetic = sum(verdicts[number] == TRAIN for number in corpus.synthetic)
    return Split(Counter(verdicts), len(corpus.splitter.documents) - loose, loose, synthetic)


class _Corpus:
    """Rows are known by their number in all the files."""

    def __init__(self, files: CorpusFiles, options: SplitOptions, progress: Progress) -> None:
        self._files, self._options, self._progress = files, options, progress
        self._name = ", ".join(map(str, files.opened))
        self.splitter = Splitter(partial(progress, "Looking for near-duplicates"))
        self.names: dict[str, str] = {}
        self.verdicts: list[str] = []
        self._real: list[int] = []
        self.synthetic: dict[int, tuple[Synthetic, str]] = {}
        self.without_document = 0
        for number, (_, row) in enumerate(files.rows("Reading", progress)):
            texts, document = texts_of(row), options.document_of(row)
            self.names.update(row.columns)
            self.verdicts.append(TRAIN if all(texts) else EMPTY)
            if all(texts) and row.is_synthetic:
                self.synthetic[number] = as_synthetic(row), document
            elif all(texts):
                self._real.append(number)
                self.splitter.add(*texts, document)
                self.without_document += not document
        if options.column and options.column not in self.names:
            raise InputError(f"{self._name}: no column is named {options.column}")

    def hold_out(self) -> None:
        dev, test = self._sizes()
        parts = self.splitter.split(dev, test, self._options.seed)
        for places, verdict in zip(parts, (DEV, TEST, NEAR_DUPLICATE), strict=True):
            for place in places:
                self.verdicts[self._real[place]] = verdict
        if sum(map(len, parts)) == len(self._real) or (dev and not parts.dev):
            raise InputError(f"{self._name}: the pairs are so alike that no two parts can be kept apart")
        if self.synthetic:
            self._leave_out_leaks()

    def _sizes(self) -> tuple[int, int]:
        rows, documents = len(self._real), len(self.splitter.documents)
        usual = max(1, min(int(_USUAL_SHARE * rows), _USUAL_MOST))
        dev, test = (
            usual if size is None else max(1, round(size * rows)) if 0 < size < 1 else int(size)
            for size in (self._options.dev, self._options.test)
        )
        if not dev + test:
            raise InputError("--dev and --test are both 0, so there is nothing to hold out")
        if dev + test >= rows:
            raise InputError(f"{self._name}: {dev + test:,} rows cannot be held out of {rows:,} real ones")
        if documents <= (parts := bool(dev) + bool(test)):
            raise InputError(
                f"{self._name}: {parts + 1} parts take {parts + 1} documents, and it has {documents}; "
                "--ignore-documents splits by row"
            )
        return dev, test

    def _leave_out_leaks(self) -> None:
        rows = zip(
            self._files.rows("Checking the synthetic pairs", self._progress), self.verdicts, strict=True
        )
        held = [row for (_, row), verdict in rows if verdict in (DEV, TEST)]
        documents = set(map(self._options.document_of, held)) - {""}
        leaking = leaks([pair for pair, _ in self.synthetic.values()], list(map(texts_of, held)))
        for place, (number, (_, document)) in enumerate(self.synthetic.items()):
            if place in leaking or document in documents:
                self.verdicts[number] = LEAK
