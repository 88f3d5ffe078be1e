"""A dictionary of stems, from the surest links and from the user's own entries."""

from collections.abc import Sequence

import numpy as np

from nmt.alignment.coverage import KeyCoverage
from nmt.alignment.lattice import Links
from nmt.alignment.ragged import Ints, Ragged, Reals, ranges
from nmt.alignment.side import Side
from nmt.alignment.spelling import keys_of, tokens_of
from nmt.alignment.word_tables import NO_WORD, estimate

_MOST_LINKS = 10_000
_GIVEN_WEIGHT = 3
"""An entry counts as this many sentence pairs."""
_LEAST_SUPPORT, _LEAST_STRENGTH = 0.2, 0.02


def given_entries(entries: Sequence[tuple[str, str]], numbering: dict[str, int]) -> list[Ragged]:
    """The two sides of the entries whose words are all in the documents."""
    numbered = (
        [[numbering.get(stem, -1) for t in tokens_of(text) if (stem := keys_of(t).stem)] for text in entry]
        for entry in entries
    )
    usable = [entry for entry in numbered if all(words and min(words) >= 0 for words in entry)]
    return [Ragged.of([entry[side] for entry in usable] * _GIVEN_WEIGHT) for side in (0, 1)]


def learn_dictionary(sides: Sequence[Side], links: Links, given: Sequence[Ragged]) -> list[KeyCoverage]:
    """Gives the coverage of the source by the target, and of the target by the source."""
    links = links.at(np.arange(0, len(links.source.end), 1 + len(links.source.end) // _MOST_LINKS))
    stems = [side.keys["stem"] for side in sides]
    lessons = [
        own.joined(*spans).distinct().followed_by(entries)
        for own, spans, entries in zip(stems, links, given, strict=True)
    ]
    found = estimate(lessons[0], lessons[1], model1_rounds=3, model2_rounds=2)
    kept = (found.sources != NO_WORD) & (found.support >= _LEAST_SUPPORT)
    words = found.sources[kept], found.targets[kept]
    coverages = []
    for own, other in (0, 1), (1, 0):
        strengths = found.support[kept] / np.bincount(lessons[other].values)[words[other]]
        offers = _offers(stems[other], words[other], words[own], strengths)
        coverages.append(KeyCoverage(sides[own], stems[own], sides[other], *offers))
    return coverages


def _offers(sentences: Ragged, words: Ints, translations: Ints, strengths: Reals) -> tuple[Ragged, Reals]:
    """Each sentence with its words replaced by all their translations, and how strong each is."""
    order = np.flatnonzero(strengths >= _LEAST_STRENGTH)
    order = order[np.argsort(words[order], kind="stable")]
    counts = np.bincount(words[order], minlength=sentences.values.max(initial=0) + 1)
    sizes = counts[sentences.values]
    entries = order[ranges((counts.cumsum() - counts)[sentences.values], sizes)]
    return Ragged(translations[entries], np.append(0, sizes.cumsum())[sentences.starts]), strengths[entries]
