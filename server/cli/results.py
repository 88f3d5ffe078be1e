"""Where `extract` and `merge` put the file that they make."""

import sys
from collections.abc import Sequence
from pathlib import Path

from tmx.atomic import replacing
from tmx.errors import InputError

_ZIP = b"PK\x03\x04"


def write_result(content: bytes, output: Path | None, as_json: bool, inputs: Sequence[Path]) -> None:
    """Never over one of the inputs, which the next `merge` needs."""
    if output is not None and output != Path("-"):
        if output.exists() and any(map(output.samefile, inputs)):
            raise InputError(f"{output}: merge needs this file as it is; give -o another name")
        with replacing(output) as stream:
            stream.write(content)
    elif not as_json:
        if content.startswith(_ZIP) and sys.stdout.isatty():
            raise InputError(f"{inputs[0]}: the result is not text; give -o OUT")
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
