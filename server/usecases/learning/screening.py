"""Setting aside the pairs of an old memory that are in the wrong language."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lang.codes import Pair
from lang.identification import in_wrong_language
from tmx.store.database import chunks
from tmx.store.entry import Entry, Skip, folded

_FEWEST_FOR_A_RUN = 10


class SetAside(NamedTuple):
    place: str
    source: str
    target: str


def screened(
    verdicts: Iterable[tuple[str, Entry | Skip]], pair: Pair, is_document: bool, set_aside: list[SetAside]
) -> Iterator[Entry | Skip]:
    """Where most pairs of a run are wrong, so are those that are too short to tell."""
    for run in chunks(verdicts):
        texts = {
            index: (entry.source.text, entry.target.text)
            for index, (_, entry) in enumerate(run)
            if isinstance(entry, Entry) and not (is_document and _is_deliberate(entry))
        }
        wrong = {
            index for index, (source, target) in texts.items() if in_wrong_language(source, target, pair)
        }
        if len(wrong) >= _FEWEST_FOR_A_RUN and 2 * len(wrong) > len(texts):
            # A pair that would be wrong the other way round is clearly right.
            wrong |= {
                index for index in texts.keys() - wrong if not in_wrong_language(*texts[index][::-1], pair)
            }
        for index, (place, verdict) in enumerate(run):
            if index in wrong:
                set_aside.append(SetAside(place, *texts[index]))
            yield Skip.WRONG_LANGUAGE if index in wrong else verdict


def _is_deliberate(entry: Entry) -> bool:
    """A post-edit, or a source that an editor has confirmed as its own translation."""
    return entry.start is not None or folded(entry.source) == folded(entry.target)
