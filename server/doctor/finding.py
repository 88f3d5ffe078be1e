from typing import NamedTuple


class Finding(NamedTuple):
    text: str
    fix: str | None = None
    """None where nothing is wrong."""
