"""The edit distance that sacrebleu's TER uses, a whole row at a time.

It looks only at a band around the diagonal. A row is held as its first value and two sets of bits, for
the columns where it rises and where it falls (Myers, Journal of the ACM 46(3), 1999).
"""

import math
from collections import defaultdict

from sacrebleu.metrics.lib_ter import _BEAM_WIDTH


def banded_distance(words: list[str], goal: list[str]) -> int:
    """Both have a word."""
    places: defaultdict[str, int] = defaultdict(int)
    for place, word in enumerate(goal):
        places[word] |= 1 << place
    slope, last = len(goal) / len(words), len(goal)
    reach = math.ceil(slope / 2 + _BEAM_WIDTH) if slope / 2 > _BEAM_WIDTH else _BEAM_WIDTH
    # The row begins with `value` in the column `first`. Bit 0 is the next column.
    value = first = low = falls = 0
    high, rises = last, (1 << last) - 1
    for row, word in enumerate(words, 1):
        middle = int(row * slope)
        passed, low = max(low, middle - reach - 1) - first, max(0, middle - reach)
        gone = (1 << passed) - 1
        value += (rises & gone).bit_count() - (falls & gone).bit_count() + 1
        first += passed
        # Past the band of the row above, a row only rises and no word matches.
        known = (1 << high - first) - 1
        rises, falls = rises >> passed | ~known, falls >> passed & known
        same = places[word] >> first & (known << 1 | 1)
        level = (((same & rises) + rises) ^ rises) | same | falls
        above, below = (falls | ~(level | rises)) << 1 | 1, (rises & level) << 1
        rises, falls = below | ~(level | above), above & level
        high = last if row == len(words) else min(last, middle + reach - 1)
    rest = (1 << last - first) - 1
    return value + (rises & rest).bit_count() - (falls & rest).bit_count()
