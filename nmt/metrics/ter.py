"""Translation edit rate: sacrebleu's counts, without the work that cannot change them."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Self

TER_SETTINGS = "case:mixed|tok:tercom|norm:yes|punct:yes|asian:no|unicode:nfc"
TERCOM_SETTINGS = "case:lc|tok:tercom|norm:no|punct:yes|asian:no|unicode:nfc"

QUICK_TOKENS = 120
"""The length cap, in words and punctuation marks a side."""
_QUICK_CHARACTERS = 50 * QUICK_TOKENS


@dataclass(frozen=True, slots=True)
class TerCounts:
    edits: int
    reference_length: int

    @property
    def rate(self) -> float:
        """0-100 and more. Against an empty reference any edit gives 100."""
        if not self.reference_length:
            return 100.0 if self.edits else 0.0
        return 100 * (self.edits / self.reference_length)

    def __add__(self, other: Self) -> "TerCounts":
        return TerCounts(self.edits + other.edits, self.reference_length + other.reference_length)


def count_edits(start: str, final: str, tercom: bool = False) -> TerCounts:
    """The edits that turn `start` into `final`, both without tags.

    `tercom` ignores case and takes the tokens as given.
    """
    # Imported here, as is the tokeniser, so that a command which scores nothing never loads sacrebleu.
    from nmt.metrics.shifts import count_shifts_and_edits

    hypothesis, reference = _tokens(start, final, tercom)
    unchanged = hypothesis == reference
    # sacrebleu tokenises the reference twice, which splits `'s` off before punctuation on that side alone.
    reference = _tokenizer(tercom)(" ".join(reference)).split()
    return TerCounts(0 if unchanged else count_shifts_and_edits(hypothesis, reference), len(reference))


def is_quick(start: str, final: str) -> bool:
    """Whether the pair is short enough to be scored while a request waits."""
    if max(len(start), len(final)) > _QUICK_CHARACTERS:
        return False
    return max(map(len, _tokens(start, final, tercom=False))) <= QUICK_TOKENS


def _tokens(start: str, final: str, tercom: bool) -> tuple[list[str], list[str]]:
    tokenize = _tokenizer(tercom)
    hypothesis, reference = (tokenize(unicodedata.normalize("NFC", text).rstrip()) for text in (start, final))
    return hypothesis.split(), reference.split()


@cache
def _tokenizer(tercom: bool) -> Callable[[str], str]:
    from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

    # Its own cache would keep the last 65,536 texts, whatever their length.
    tokenizer = TercomTokenizer(normalized=not tercom, case_sensitive=not tercom)
    return lru_cache(32)(partial(TercomTokenizer.__call__.__wrapped__, tokenizer))
