"""Which document of one folder is the translation of which in another."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from lang.folding import fold_case
from server.usecases.learning.folders import files_in
from tmx.documents.prose import PROSE_ENDINGS
from tmx.errors import InputError

_UNREAD_ENDINGS = (".doc", ".odt", ".rtf")


class Couple(NamedTuple):
    name: str
    source: Path
    target: Path


def documents_in(path: Path) -> list[Path]:
    if path.is_dir() and not any(path.iterdir()):
        raise InputError(f"{path}: the folder is empty")
    return files_in(path, ("",))


def couples(
    source: Path, target: Path, tags: Sequence[str], pass_over: Callable[[str], object]
) -> list[Couple]:
    """The languages' `tags` may stand before or after a name: `tez_tr.docx`, `en-tez.pdf`."""
    if not source.is_dir():
        return [Couple(source.name, source, target)]
    one_folder = source.samefile(target)
    sources, targets = (
        _by_name(folder, tag, one_folder, pass_over)
        for folder, tag in zip((source, target), tags, strict=True)
    )
    found = [
        Couple(path.relative_to(source).as_posix(), path, targets[name])
        for name, path in sources.items()
        if name in targets
    ]
    if not found:
        raise InputError(f"no file in {source} has a partner of the same name in {target}")
    for own, others, folder in (sources, targets, target), (targets, sources, source):
        for name, path in own.items():
            if name not in others:
                pass_over(f"{path}: it has no partner in {folder}")
    return sorted(found)


def _by_name(folder: Path, tag: str, only_coded: bool, pass_over: Callable[[str], object]) -> dict[str, Path]:
    code = "(?:{}|{})".format(*(re.escape(fold_case(one)) for one in (tag, re.split("[-_]", tag)[0])))
    coded = re.compile(rf"[ ._-]+\(?{code}\)?$|(?<![^/]){code}[ ._-]+")
    found: dict[str, Path] = {}
    for path in sorted(documents_in(folder), key=_preference):
        inside = path.relative_to(folder)
        has_ending = path.suffix.lower() in (*PROSE_ENDINGS, *_UNREAD_ENDINGS)
        name, codes = coded.subn("", fold_case((inside.with_suffix("") if has_ending else inside).as_posix()))
        if only_coded and not codes:
            continue
        if found.setdefault(name, path) != path:
            pass_over(f"{path}: {found[name].name} has the same name, and is used instead")
    return found


def _preference(path: Path) -> int:
    ending = path.suffix.lower()
    return PROSE_ENDINGS.index(ending) if ending in PROSE_ENDINGS else len(PROSE_ENDINGS)
