"""The mark of a pair that a machine has made up: a table's column, or the property `x-synthetic` in TMX."""

from tmx.store.entry import Entry

SYNTHETIC = "synthetic"
_DENIALS = ("", "no", "false", "0")


def is_mark(value: str) -> bool:
    return value.strip().lower() not in _DENIALS


def unit_columns(entry: Entry) -> dict[str, str]:
    """A TMX unit's properties and notes, under the names that they have as a table's columns."""
    columns: dict[str, str] = {}
    for kept in (entry.properties or {}).values():
        for element, attributes, text in kept.get("children", ()):
            name = attributes.get("type", "").lower().removeprefix("x-") or element
            columns[name] = f"{columns[name]}; {text}" if name in columns else text
    return columns


def is_synthetic(entry: Entry) -> bool:
    return is_mark(unit_columns(entry).get(SYNTHETIC, ""))
