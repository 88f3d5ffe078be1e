"""Where a command puts the file that it makes."""

import io
import sys
from collections.abc import Iterator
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
