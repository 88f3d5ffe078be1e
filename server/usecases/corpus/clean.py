"""Cleaning a corpus. It is read once to be judged, and once more for each file that is written."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from nmt.corpus.filters import Reason, Rules, fault_of
from nmt.progress import Progress
from server.usecases.corpus.files import WHY_AND_WHERE, CorpusFiles, texts_of, with_reason, write_all
from tmx.exchange.corpus_files import Row
from tmx.segment import Segment
from tmx.store.entry import Skip

UNEDITED_MT = "unedited_mt"
REASONS = (*Reason, UNEDITED_MT)
_OF_TMX = {Skip.OTHER_LANGUAGES: Reason.WRONG_LANGUAGE, Skip.UNTOUCHED: UNEDITED_MT}


class Cleaned(NamedTuple):
    kept: int
    rejected: Counter[str]


def clean_corpus(
    files: CorpusFiles, rules: Rules, output: Path, rejects: Path, progress: Progress
) -> Cleaned:
    judge, names = _Judge(files, rules), {}
    verdicts = []
    for _, row in files.rows("Checking", progress):
        verdicts.append(judge.reason_against(row))
        names.update(row.columns)
    rejected = Counter(filter(None, verdicts))

    def kept_rows() -> Iterator[Row]:
        for (_, row), reason in zip(files.rows("Writing", progress), verdicts, strict=True):
            if not reason:
                yield judge.rewritten(row)

    def rejected_rows() -> Iterator[Row]:
        rows = files.rows("Writing the rejects", progress) if rejected else ()
        return (with_reason(*one, reason) for one, reason in zip(rows, verdicts, strict=False) if reason)

    write_all(
        {output: (names, kept_rows), rejects: ([*WHY_AND_WHERE, *names], rejected_rows)}, files.languages
    )
    return Cleaned(len(verdicts) - rejected.total(), rejected)


class _Judge:
    def __init__(self, files: CorpusFiles, rules: Rules) -> None:
        self._pair, self._rules = files.pair, rules
        self._seen: set[bytes] = set()

    def reason_against(self, row: Row) -> str | None:
        if isinstance(row.unit, Skip):
            return _OF_TMX.get(row.unit, Reason.EMPTY)
        texts = texts_of(row)
        if fault := fault_of(*texts, self._pair, self._rules):
            return fault
        # A made-up pair must not take the place of a real one.
        both = "\t".join(map(self._rules.written, texts, self._pair)) + "\t" * row.is_synthetic
        key = blake2b(unicodedata.normalize("NFC", both).encode(), digest_size=12).digest()
        if key in self._seen:
            return Reason.DUPLICATE
        self._seen.add(key)
        return None

    def rewritten(self, row: Row) -> Row:
        if not self._rules.lower_case_words:
            return row
        source, target = (Segment((text,)) for text in map(self._rules.written, texts_of(row), self._pair))
        return row._replace(source=source, target=target)
