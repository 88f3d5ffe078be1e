"""Storing aligned pairs in a memory, as one import."""

from collections.abc import Sequence
from typing import NamedTuple

from server.usecases.alignment.align import Aligned, sentence_pairs
from server.usecases.learning.screening import SetAside, screened
from tmx.exchange.languages import Languages
from tmx.segment import Segment
from tmx.store.database import Store
from tmx.store.entry import Entry
from tmx.store.imports import Import, importing
from tmx.store.memories import Memory
from tmx.store.novelty import Provenance


class Stored(NamedTuple):
    as_import: Import
    doubtful: int
    wrong_language: int


def learn_aligned(
    store: Store, memory: Memory, name: str, aligned: Sequence[Aligned], languages: Languages, least: float
) -> Stored:
    """Pairs with less than the `least` confidence are held back, and so are those in the wrong language."""
    pairs = list(sentence_pairs(aligned))
    sure = [
        (document.name, Entry(source, target, *languages, document=document.name))
        for document, link in pairs
        if link.confidence >= least
        for source, target in [[Segment.of([text]) for text in document.texts(link)]]
    ]
    stored, set_aside = Import(memory, name), list[SetAside]()
    verdicts = screened(sure, memory.pair, False, set_aside)
    with importing(store, lambda entry: None) as staging:
        staging.add(stored, (entry for entry in verdicts if isinstance(entry, Entry)), Provenance.MEMORY_FILE)
    return Stored(stored, len(pairs) - len(sure), len(set_aside))
