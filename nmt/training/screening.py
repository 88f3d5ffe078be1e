"""Finding the pairs that should not be learned."""

import zlib
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from lang.codes import Pair
from lang.folding import fold_case
from lang.identification import in_wrong_language
from nmt.engine.network import Flags, Floats

_HASHED_GRAMS, _GRAM = 1 << 13, 4
_FEWEST_WORDS = 4
"""A shorter translation can be right and share nothing with the model's, as a corrected term does."""
_CLOSE = 0.5
"""A translation this like the model's is taken to belong, however many others resemble it too."""
_BETTER_FITS = 0.02
"""The share of the other targets that may fit a source better than its own."""
_NEIGHBOURS = 5


class Fault(StrEnum):
    WRONG_LANGUAGE = "wrong language"
    MISALIGNED = "misaligned"


def screen(
    sources: Sequence[str], targets: Sequence[str], translations: Sequence[str], pair: Pair
) -> list[Fault | None]:
    """`translations` are the model's. The pairs are in the order in which they were written."""
    misaligned = _misaligned(sources, targets, translations)
    return [
        Fault.WRONG_LANGUAGE
        if in_wrong_language(source, target, pair)
        else Fault.MISALIGNED
        if doubt
        else None
        for source, target, doubt in zip(sources, targets, misaligned, strict=True)
    ]


def _misaligned(sources: Sequence[str], targets: Sequence[str], translations: Sequence[str]) -> Flags:
    """By rank rather than by a score, which would depend on how good the model is."""
    # With the source, names and numbers count even where the model has dropped them.
    expected = [f"{translation} {source}" for translation, source in zip(translations, sources, strict=True)]
    likeness = _likeness(expected, targets)
    own = likeness.diagonal()
    better_fits = (likeness >= own[:, None]).sum(1) - 1
    lengths = np.array([[len(text) for text in side] for side in (translations, targets)])
    worded = np.array([len(target.split()) >= _FEWEST_WORDS for target in targets])
    doubtful = worded & (own < _CLOSE) & (better_fits > _BETTER_FITS * len(own))
    # A file that has slipped by a row is wrong for a stretch, even where its rows are alike.
    slipped = (own < _CLOSE) & (better_fits > 0)
    window = np.ones(2 * _NEIGHBOURS + 1)
    in_stretch = np.convolve(np.pad(slipped, _NEIGHBOURS, "symmetric"), window, "valid") > 0.6 * len(window)
    return doubtful | (slipped & in_stretch) | (lengths.max(0) > 2.5 * lengths.min(0) + 20)


def _likeness(rows: Sequence[str], columns: Sequence[str]) -> Floats:
    """Cosines of character n-grams, the rare ones counting most."""
    held = np.zeros((len(rows) + len(columns), _HASHED_GRAMS), np.float32)
    for grams, text in zip(held, (*rows, *columns), strict=True):
        letters = f" {fold_case(text)} "
        pieces = (letters[at : at + _GRAM].encode() for at in range(len(letters) - _GRAM + 1))
        grams[[zlib.crc32(piece) % _HASHED_GRAMS for piece in pieces]] = 1
    held *= np.log(len(held) / (held.sum(0) + 0.5))
    held /= np.linalg.norm(held, axis=1, keepdims=True) + 1e-9
    return held[: len(rows)] @ held[len(rows) :].T
