"""Opening a file of finished translations, which may name its languages in its own name."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from lang.codes import LanguageError
from tmx.errors import InputError
from tmx.exchange import tables
from tmx.exchange.languages import Languages
from tmx.exchange.tmx_reading import TmxFile
from tmx.store.entry import Entry, Skip

# In one letter case, since `pt-BR` is a language with its region.
_LEADING_PAIR = re.compile(r"([a-z]{2,3}-[a-z]{2,3}|[A-Z]{2,3}-[A-Z]{2,3})(?![a-zA-Z])")


def open_pairs(path: Path, languages: Languages | None) -> TmxFile | tables.TableFile:
    name = path.name.lower()
    if name.endswith(".tmx"):
        return TmxFile(path, languages)
    if not name.endswith(tables.ENDINGS):
        raise InputError(f"{path}: unknown format; a stream ends in {', '.join(['.tmx', *tables.ENDINGS])}")
    return tables.TableFile(path, languages or _languages_in_name(path))


def _languages_in_name(path: Path) -> Languages:
    if found := _LEADING_PAIR.match(path.name):
        with suppress(LanguageError):
            return Languages.parse(found[1])
    raise InputError(f"{path}: a table does not name its languages; give them with --pair, such as tr-en")


def one_for_each_unit(file: Iterable[Entry | Skip]) -> Iterator[Entry]:
    """A TMX unit gives an entry for each region of the target language, the preferred one last.
    The others would put its answer in the memory before its turn."""
    unit: list[Entry] = []
    for entry in (entry for entry in file if isinstance(entry, Entry)):
        if any(entry.source != other.source or entry.target_tag == other.target_tag for other in unit):
            yield unit[-1]
            unit = []
        unit.append(entry)
    yield from unit[-1:]
