"""The `%s` and `{name}` of a program's messages, which a translation must keep for the program to run."""

import re
from itertools import count

from tmx.segment import Segment, Tag, TagKind

_PLACEHOLDER = re.compile(
    r"(%%|%(?:\d+\$|\(\w+\))?[-+#0]*(?:[1-9]\d*|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|[jztL])?[diuoxXeEfFgGcspmr]"
    r"|%\d+|\$?\{[\w.\[\]]*(?:[!:][^{}\s]*)?\})"
)
_NAMED_OR_NUMBERED = re.compile(r"%(?:%|\(|\d+(?:\$|$))|\$?\{\w")


def keeps_placeholders(source: Segment, target: Segment) -> bool:
    """Those without a name or a number must also keep their order."""
    return _in_order(source) == _in_order(target)


def placeholders_as_tags(source: Segment) -> Segment:
    numbers = count()
    return Segment.of(
        Tag(TagKind.ALONE, f"x{next(numbers)}", part) if index % 2 else part
        for index, part in enumerate(_PLACEHOLDER.split(source.text))
    )


def placeholders_as_text(target: Segment) -> Segment:
    return Segment.of(part if isinstance(part, str) else part.code for part in target.parts)


def _in_order(segment: Segment) -> list[str]:
    found = _PLACEHOLDER.findall(segment.text)
    return sorted(found, key=lambda one: one if _NAMED_OR_NUMBERED.match(one) else "")
