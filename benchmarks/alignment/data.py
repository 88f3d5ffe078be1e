"""Documents whose links are known, and the scoring of an alignment against them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import read_rows
from nmt.alignment.catalog import ENCODER
from nmt.alignment.encoder import SentenceEncoder
from nmt.alignment.meanings import Meaning
from nmt.alignment.methods import Encode
from nmt.models.loading import usable_cores
from server.settings import Settings

Link = tuple[tuple[int, ...], tuple[int, ...]]
Row = tuple[list[str], list[str]]
"""The sentences of one link."""


class Known(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[Link]


def text_berg(data: Path, part: str) -> list[Known]:
    """`part` is dev or test."""
    texts, links = defaultdict(list), defaultdict(list)
    for row in read_rows(data, "alignment/de-fr.textberg.sentences"):
        texts[row["doc"], row["lang"]].append(row["text"])
    for row in read_rows(data, "alignment/de-fr.textberg.gold"):
        sides = (row[f"{language}_indexes"].split(",") for language in ("de", "fr"))
        links[row["doc"]].append(tuple(tuple(int(index) for index in side if index) for side in sides))
    return [Known(texts[doc, "de"], texts[doc, "fr"], links[doc]) for doc in links if doc.startswith(part)]


def documents(data: Path, name: str, source: str = "source", target: str = "target") -> list[list[Row]]:
    """A table without the column `doc` is one document."""
    grouped = groupby(read_rows(data, name), lambda row: row.get("doc"))
    return [[([row[source]], [row[target]]) for row in rows] for _, rows in grouped]


def damaged(rows: Sequence[Row], draw: random.Random, dropped: float = 0.1, merged: float = 0.1) -> list[Row]:
    """These shares of the rows lose a side, or are joined to the next on one side. Each side is as likely."""
    result, waiting = [], list(reversed(rows))
    while waiting:
        row, side, lot = list(waiting.pop()), draw.randrange(2), draw.random()
        if lot < dropped:
            row[side] = []
        elif lot < dropped + merged and waiting:
            row = [own + following for own, following in zip(row, waiting.pop(), strict=True)]
            row[side] = [" ".join(row[side])]
        result.append((row[0], row[1]))
    return result


def known(rows: Iterable[Row]) -> Known:
    found = Known([], [], [])
    for source, target in rows:
        found.links.append((_appended(found.source, source), _appended(found.target, target)))
    return found


def _appended(text: list[str], sentences: list[str]) -> tuple[int, ...]:
    text += sentences
    return tuple(range(len(text) - len(sentences), len(text)))


def strict_scores(truths: Sequence[Known], answers: Sequence[Iterable[Link]]) -> tuple[float, float, float]:
    """Precision, recall and F1 as Vecalign counts them: one-sided links count for precision only."""
    right = given = recalled = wanted = 0
    for truth, answer in zip(truths, answers, strict=True):
        gold, found = set(truth.links), set(answer)
        pairs = set(filter(all, gold))
        right, given = right + len(gold & found), given + len(found)
        recalled, wanted = recalled + len(pairs & found), wanted + len(pairs)
    precision, recall = right / max(given, 1), recalled / max(wanted, 1)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def remembering_encoder() -> Encode:
    """The default encoder, which encodes a sentence once however many methods ask for it."""
    encoder = SentenceEncoder(ENCODER, Settings.from_environment().cache, lambda *_: None, usable_cores())
    meanings: dict[str, Meaning] = {}

    def encode(sentences: Sequence[str]) -> Iterator[Meaning]:
        new = [sentence for sentence in dict.fromkeys(sentences) if sentence not in meanings]
        meanings.update(zip(new, encoder(new), strict=True))
        return map(meanings.__getitem__, sentences)

    return encode
