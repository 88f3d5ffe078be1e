"""Finding the pairs that should not be learned."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

import numpy as np

from lang.codes import Pair
from lang.folding import fold_case
from nmt.corpus.filters import Reason, Rules, fault_of, out_of_proportion
from nmt.engine.network import Flags, Floats

EDITED = Rules(longest=2000, greatest_ratio=2.5, checks_copies=False)
"""Milder than for a corpus: an editor has seen these pairs, and may have left a title as it is."""

_HASHED_GRAMS, _GRAM = 1 << 13, 4
_FEWEST_WORDS = 4
"""A shorter translation can be right and share nothing with the model's, as a corrected term does."""
_BETTER_FITS = 0.2
"""The share of the other targets that may fit a source better than its own."""
_NEIGHBOURS = 5
_SLIPS = (-3, -2, -1, 1, 2, 3)


class Fault(StrEnum):
    WRONG_LANGUAGE = "wrong language"
    MISALIGNED = "misaligned"


def screen(
    sources: Sequence[str], targets: Sequence[str], translations: Sequence[str], pair: Pair
) -> list[Fault | None]:
    """`translations` are the model's. The pairs are in the order in which they were written."""
    reasons = _reasons(sources, targets, pair, EDITED)
    # A memory may be kept in its language's other script without saying so, as Serbian often is.
    if 2 * reasons.count(Reason.WRONG_SCRIPT) > len(reasons):
        reasons = _reasons(sources, targets, pair, replace(EDITED, checks_script=False))
    foreign = Reason.WRONG_LANGUAGE, Reason.WRONG_SCRIPT
    return [
        Fault.WRONG_LANGUAGE if reason in foreign else Fault.MISALIGNED if reason or doubt else None
        for reason, doubt in zip(reasons, _misaligned(sources, targets, translations), strict=True)
    ]


def _reasons(sources: Sequence[str], targets: Sequence[str], pair: Pair, rules: Rules) -> list[Reason | None]:
    return [fault_of(source, target, pair, rules) for source, target in zip(sources, targets, strict=True)]


def _misaligned(sources: Sequence[str], targets: Sequence[str], translations: Sequence[str]) -> Flags:
    """By rank rather than by a score, which would depend on how good the model is."""
    # With the source, names and numbers count even where the model has dropped them.
    expected = [f"{translation} {source}" for translation, source in zip(translations, sources, strict=True)]
    likeness = _likeness(expected, targets)
    own = likeness.diagonal()
    better_fits = ((likeness >= own[:, None]).sum(1) - 1) / len(own)
    worded = np.array([len(target.split()) >= _FEWEST_WORDS for target in targets])
    doubtful = (worded & (better_fits > _BETTER_FITS)) | _in_stretch(better_fits > _BETTER_FITS / 2)
    # A file that has slipped by some rows is wrong for a stretch, even where its rows are much alike.
    for rows in _SLIPS:
        doubtful |= _in_stretch(np.roll(likeness, rows, axis=1).diagonal() > own)
    cut = [out_of_proportion(*texts, EDITED) for texts in zip(translations, targets, strict=True)]
    return (doubtful & (better_fits > 0)) | np.array(cut)


def _in_stretch(flags: Flags) -> Flags:
    """Where most of a row's neighbours are flagged."""
    window = np.ones(2 * _NEIGHBOURS + 1)
    return np.convolve(np.pad(flags, _NEIGHBOURS, "symmetric"), window, "valid") > 0.7 * len(window)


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
