"""Reading a stream: finished translations in the order of their file, repeats kept."""

from itertools import islice
from pathlib import Path

from lang.codes import Pair
from server.usecases.corpus.opening import one_for_each_unit, open_pairs
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.segment import Segment


def read_stream(
    path: Path, languages: Languages | None, history: int, segments: int
) -> tuple[Pair, list[tuple[Segment, Segment]]]:
    """The history and up to `segments` more, of which there is at least one."""
    file = open_pairs(path, languages)
    entries = islice(one_for_each_unit(file), min(history + segments, file.size))
    pairs = [(entry.source, entry.target) for entry in entries]
    if not pairs:
        raise InputError(f"{path}: no segment has both a source and a translation")
    if len(pairs) <= history:
        raise InputError(
            f"{path}: a history of {history:,} leaves nothing to score, since the stream has only "
            f"{len(pairs):,}; try --history {len(pairs) * 2 // 3}"
        )
    return file.pair, pairs
