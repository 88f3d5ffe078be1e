"""Making sure, before the work, that its results overwrite nothing that is still needed."""

from collections.abc import Iterable
from pathlib import Path

from tmx.errors import InputError


def keep_inputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuses an output that would overwrite an input, or another output."""
    taken = [(path, "one of the files that are read") for path in inputs if path]
    for output in filter(None, outputs):
        for path, what in taken:
            if output.resolve() == path.resolve() or (
                output.exists() and path.exists() and output.samefile(path)
            ):
                raise InputError(f"{output} is {what}; give another name")
        taken.append((output, "already one of the files that are written"))
