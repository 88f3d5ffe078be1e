"""The files as they were before editing, which `learn --before` names."""

from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

from server.usecases.starting_texts import as_start
from tmx.documents.document import VOUCHED_FOR, Status, Suggestion, Unit
from tmx.documents.identity import file_key
from tmx.documents.reading import open_document
from tmx.errors import InputError
from tmx.exchange.languages import Languages, languages_of
from tmx.store.entry import source_key


class Original:
    def __init__(self, path: Path, wanted: Languages | None) -> None:
        document = open_document(path, wanted)
        if not document.is_bilingual:
            raise InputError(f"{path}: --before needs the XLIFF or PO file as it was before editing")
        self.path = path
        self.units = document.units
        self.file_key = file_key(self.units)
        self._document = document

    def is_in(self, languages: Languages) -> bool:
        try:
            return bool(languages_of(self._document, str(self.path), languages))
        except InputError:
            return False

    def starts_for(self, edited: Sequence[Unit], path: Path) -> list[Suggestion | None]:
        twins = self._twins(edited)
        pairs = [(old, new) for old, new in zip(twins, edited, strict=True) if old]
        if edited and not pairs:
            raise InputError(f"{self.path}: it has none of the sources of {path}, so it is not its original")
        if _is_backwards(pairs):
            raise InputError(f"{self.path}: more of it is confirmed than of {path}; are the two swapped?")
        return [as_start(twin) if twin else None for twin in twins]

    def _twins(self, edited: Sequence[Unit]) -> list[Unit | None]:
        """By place or, where a tool has renumbered them, by the order of the segments with that source."""
        by_place = {(unit.place, source_key(unit.source)): unit for unit in self.units}
        twins = [by_place.pop((unit.place, source_key(unit.source)), None) for unit in edited]
        left: defaultdict[int, deque[Unit]] = defaultdict(deque)
        for (_, key), unit in by_place.items():
            left[key].append(unit)
        for index, unit in enumerate(edited):
            if twins[index] is None and (same_source := left[source_key(unit.source)]):
                twins[index] = same_source.popleft()
        return twins


def original_of(path: Path, key: int, languages: Languages, originals: Sequence[Original]) -> Original:
    """Among several, the one with the same sources and, if that leaves a choice, the same name."""
    fitting = [original for original in originals if original.is_in(languages)]
    if len(originals) > 1:
        fitting = [original for original in fitting if original.file_key == key]
    if len(fitting) > 1:
        fitting = [original for original in fitting if original.path.name == path.name] or fitting
    if len(fitting) != 1:
        problem = "several files that could be" if fitting else f"no file in {languages.pair} that is"
        raise InputError(f"{path}: --before names {problem} its original")
    return fitting[0]


def _is_backwards(pairs: Sequence[tuple[Unit, Unit]]) -> bool:
    """Whether most confirmed work has turned into drafts, and nothing else has been confirmed."""
    confirmed = [new.status for old, new in pairs if old.status in VOUCHED_FOR]
    advanced = any(new.status in VOUCHED_FOR and old.status not in VOUCHED_FOR for old, new in pairs)
    return not advanced and 2 * confirmed.count(Status.DRAFT) > max(len(confirmed), len(pairs) // 2)
