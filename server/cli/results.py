"""Where a command puts the file that it makes."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tmx.atomic import replacing
from tmx.documents.reading import BINARY_ENDINGS
from tmx.errors import InputError

STANDARD_STREAM = Path("-")


@contextmanager
def destination(output: Path | None, as_json: bool, ending: str) -> Iterator[BinaryIO]:
    """The file, else standard output unless the data go there. `ending` names the format."""
    if output not in (None, STANDARD_STREAM):
        with replacing(output) as stream:
            yield stream
    elif as_json:
        yield io.BytesIO()
    elif ending.lower() in BINARY_ENDINGS and sys.stdout.isatty():
        raise InputError(f"a {ending} file cannot be shown on a terminal; give -o OUT")
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


def keep_inputs(output: Path | None, inputs: Sequence[Path]) -> None:
    """A manuscript and its XLIFF are both needed for every later merge."""
    if output is not None and output.exists() and any(map(output.samefile, inputs)):
        raise InputError(f"{output}: merge needs this file as it is; give -o another name")
