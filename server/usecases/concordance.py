"""Searching a memory for a phrase, and finding where it stands in each text."""

import re
from itertools import groupby

from lang.folding import fold_case
from lang.rewriting import Span
from lang.typography import letter_spans
from server.workspace import Workspace
from tmx.errors import InputError
from tmx.segment import Segment, Tag
from tmx.store.browsing import Page, Search, browse
from tmx.store.memories import Memory, readable_from


def concordance(workspace: Workspace, memory: Memory, search: Search, most: int) -> Page:
    """The memory's own entries come first, then those of its references."""
    if not search.phrase.strip():
        raise InputError("give a word or a phrase to search for")
    return browse(workspace.store, readable_from(workspace.store, memory), search, most, None)


def own_entries(workspace: Workspace, memory: Memory, search: Search, most: int, before: int | None) -> Page:
    return browse(workspace.store, readable_from(workspace.store, memory)[:1], search, most, before)


def hits(text: str, folded_phrase: str) -> list[Span]:
    """In the text as it is, where a letter may be longer or shorter than its folded form."""
    if not folded_phrase:
        return []
    folded: list[str] = []
    origins: list[Span] = []
    for start, end in letter_spans(text):
        letter = fold_case(text[start:end])
        if letter[0].isspace():
            letter = letter[1:] if folded and folded[-1] == " " else " " + letter[1:]
        folded += letter
        origins += [(start, end)] * len(letter)
    spans: list[Span] = []
    for found in re.finditer(re.escape(folded_phrase), "".join(folded)):
        start, end = origins[found.start()][0], origins[found.end() - 1][1]
        if spans and start < spans[-1][1]:  # Both halves of a letter that folds to two, such as `ß`.
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def marked(segment: Segment, folded_phrase: str) -> list[tuple[str, str]]:
    """The segment in runs, each of the kind `text`, `hit` or `tag`."""
    found = {index for span in hits(segment.text, folded_phrase) for index in range(*span)}
    runs, offset = [], 0
    for part in segment.parts:
        if isinstance(part, Tag):
            runs.append(("tag", str(part)))
            continue
        for is_hit, run in groupby(enumerate(part, offset), lambda letter: letter[0] in found):
            runs.append(("hit" if is_hit else "text", "".join(letter for _, letter in run)))
        offset += len(part)
    return runs
