"""Finding which of many texts are nearly the same as one of a few."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from nmt.corpus.words import bare

NEAR_DUPLICATE = 85
"""rapidfuzz's ratio of two folded texts."""

_LENGTH_RATIO = (200 - NEAR_DUPLICATE) / NEAR_DUPLICATE
"""Texts that differ more in length cannot reach that score."""
_SHORT, _COMPARED = 48, 5000
_BLOCK = 2048
_GRAM, _SKETCH_BITS, _LOWEST_COSINE = 3, 8, 0.45
_MIXER = np.uint32(0x9E3779B1)

Places = NDArray[np.intp]


def near_duplicates(
    few: Sequence[str], many: Sequence[str], advance: Callable[[int], object] = lambda count: None
) -> Iterator[tuple[Places, Places]]:
    """Places in the two lists, of folded texts that score `NEAR_DUPLICATE` or differ only in punctuation.

    Short texts are all scored. Longer ones are scored only where their sketches are alike, which is far
    quicker. `advance` is told how many more of the `many` are done.
    """
    yield from _same_but_for_punctuation(few, many)
    few_places, few_texts = _by_length(few)
    lengths, sketches = np.array(list(map(len, few_texts))), _sketches(few_texts)
    many_places, many_texts = _by_length(many)
    for start in range(0, len(many), _BLOCK):
        block = many_texts[start : start + _BLOCK]
        first, end = lengths.searchsorted(
            [len(block[0]) / _LENGTH_RATIO - 1, len(block[-1]) * _LENGTH_RATIO + 1]
        )
        short = sum(len(text) <= _SHORT for text in block)
        long = _sketches(block[short:]).T
        for at in range(first, end, _BLOCK):
            near = slice(at, min(at + _BLOCK, end))
            rows, columns = _scored(few_texts[near], block[:short], process.cdist).nonzero()
            yield few_places[at + rows], many_places[start + columns]
            rows, columns = np.divmod(
                np.flatnonzero(sketches[near] @ long > _LOWEST_COSINE), long.shape[1] or 1
            )
            rows, columns = at + rows, short + columns
            alike = _scored(few_texts[rows], block[columns], process.cpdist) > 0
            yield few_places[rows[alike]], many_places[start + columns[alike]]
        advance(len(block))


def _scored(one: NDArray[np.object_], other: NDArray[np.object_], pairing: Callable[..., Places]) -> Places:
    return pairing(
        one.tolist(), other.tolist(), scorer=fuzz.ratio, score_cutoff=NEAR_DUPLICATE, dtype=np.uint8
    )


def _same_but_for_punctuation(few: Sequence[str], many: Sequence[str]) -> Iterator[tuple[Places, Places]]:
    """In a longer text, punctuation costs too little of the score to matter."""
    keys = list(map(bare, few))
    alike: dict[str, list[int]] = {key: [] for key in keys}
    for place, text in enumerate(many):
        if len(text) <= _SHORT and (key := bare(text)) in alike:
            alike[key].append(place)
    found = {key: np.array(places) for key, places in alike.items() if places}
    return ((np.full(len(found[key]), at), found[key]) for at, key in enumerate(keys) if key in found)


def _by_length(texts: Sequence[str]) -> tuple[Places, NDArray[np.object_]]:
    cut = np.array([text[:_COMPARED] for text in texts], object)
    places = np.argsort(np.fromiter(map(len, cut), np.intp), kind="stable")
    return places, cut[places]


def _sketches(texts: NDArray[np.object_]) -> NDArray[np.float32]:
    """Unit vectors of hashed trigrams. Each counts with a sign, so that those which collide cancel out."""
    letters = np.frombuffer("".join(f" {text} " for text in texts).encode("utf-32-le", "replace"), np.uint32)
    hashes = np.zeros(len(letters), np.uint32)
    for shift in range(_GRAM):
        hashes = (hashes ^ (hashes >> 15) ^ np.roll(letters, -shift)) * _MIXER
    sizes = np.fromiter(map(len, texts), np.intp) + 2
    rows, signs = np.arange(len(texts)).repeat(sizes), (hashes >> (31 - _SKETCH_BITS) & 1) * 2.0 - 1
    for past_the_end in range(1, _GRAM):
        signs[sizes.cumsum() - past_the_end] = 0
    cells = (rows << _SKETCH_BITS) + (hashes >> (32 - _SKETCH_BITS))
    sums = np.bincount(cells, signs, len(texts) << _SKETCH_BITS).reshape(len(texts), 1 << _SKETCH_BITS)
    return (sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)).astype(np.float32)
