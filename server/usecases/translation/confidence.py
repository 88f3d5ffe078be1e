"""How likely each word of a suggestion is to be kept."""

import math
import re
from typing import NamedTuple

from nmt.engine.translator import Translation
from tmx.segment import Segment
from tmx.tag_marks import OBJECT


class Word(NamedTuple):
    start: int
    """In characters of the suggestion as written, tags included."""
    end: int
    confidence: float


def word_confidences(translation: Translation, tagged: Segment) -> list[Word]:
    """A word's confidence is the product of its tokens' probabilities. A typed word has none to lose."""
    text = OBJECT.sub(" ", translation.text)
    log_probs, waiting = [0.0] * (len(text) + 1), 0.0
    for (start, end), log_prob in translation.tokens:
        waiting += log_prob
        # A bare space mark belongs to the word that follows it.
        if text[start:end].strip():
            log_probs[end - 1], waiting = waiting, 0.0
    # Placing tags may change spaces, but never the other characters.
    offsets, length = [], 0
    for part in tagged.parts:
        if isinstance(part, str):
            shown = OBJECT.sub(" ", part)
            offsets += [length + at for at, character in enumerate(shown) if not character.isspace()]
        length += len(str(part))
    words, seen = [], 0
    for word in re.finditer(r"\S+", text):
        first, seen = seen, seen + len(word[0])
        confidence = math.exp(sum(log_probs[word.start() : word.end()]))
        words.append(Word(offsets[first], offsets[seen - 1] + 1, confidence))
    return words
