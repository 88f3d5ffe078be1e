"""Random changes to a file. Most leave its outer layers whole, so that they reach the code behind those."""

import gzip
import re
from copy import deepcopy
from random import Random

from lxml import etree

from tests.word_files import unzipped, zipped

_VALUES = [
    *[
        "",
        " ",
        "0",
        "-1",
        "1" * 30,
        "1e999",
        "nan",
        "yes",
        "no",
        "seg",
        "protected",
        "end",
        "begin",
        "..",
        "/",
    ],
    *["İı", "𝐅", "é", "\u2028", "\x85", "\xa0", "\t", "\r", "\n", "x" * 3000, "<x1/>", "</b0>", "%s", "{0}"],
    *[
        "*all*",
        "en-",
        "zz",
        "en_US",
        "utf-16",
        "utf-7",
        "idna",
        "rot13",
        "0000",
        "D800",
        '"\\ud800"',
        "\\u0000",
    ],
    *["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "tashih:mt:", "tashih:copy"],
]
_SYNTAX = [*"\0\x0b\x1a\ufeff\"'\\,;|<>&#*_`$~^[]()!=-:@", "\r\n", "\n\n", "    ", "&#0;", "&#xD800;", "]]>"]
_PIECE = re.compile(rb"[\w\x80-\xff.-]+|.", re.DOTALL)


def mutated(content: bytes, chance: Random) -> bytes:
    if content.startswith(b"PK") and chance.random() < 0.85:
        members = unzipped(content)
        # The larger members hold the text.
        [name] = chance.choices(list(members), [len(member) + 1 for member in members.values()])
        if chance.random() < 0.05:
            del members[name]
        else:
            members[name] = mutated(members[name], chance)
        return zipped(members)
    if content.startswith(b"\x1f\x8b") and chance.random() < 0.7:
        return gzip.compress(mutated(gzip.decompress(content), chance), mtime=0)
    changes = chance.choice([1, 1, 2, 3, 6])
    if chance.random() < 0.8 and (root := _parsed(content)) is not None:
        for _ in range(changes):
            _change_tree(root, chance)
        return etree.tostring(root, encoding="UTF-8")
    for _ in range(changes):
        content = _changed_bytes(content or b" ", chance)
    return content


def _parsed(content: bytes) -> etree._Element | None:
    try:
        return etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        return None


def _change_tree(root: etree._Element, chance: Random) -> None:
    elements = list(root.iter("*"))
    one, other = chance.choice(elements), chance.choice(elements)
    parent, value = one.getparent(), chance.choice([*_VALUES, *other.values() * 10])
    match chance.randrange(9):
        case 0 if parent is not None:
            parent.remove(one)
        case 1 if parent is not None:
            one.addnext(deepcopy(one))
        case 2:
            one.insert(chance.randint(0, len(one)), deepcopy(other))
        case 3:
            one.tag = other.tag
        case 4 if one.attrib:
            del one.attrib[chance.choice(one.keys())]
        case 5:
            one.insert(chance.randint(0, len(one)), chance.choice([etree.Comment("a"), etree.PI("a")]))
        case 6 | 7 if names := one.keys() * 2 + other.keys():
            one.set(chance.choice(names), value)
        case _:
            setattr(one, "text" if parent is None else chance.choice(["text", "tail"]), value)


def _changed_bytes(content: bytes, chance: Random) -> bytes:
    """By bytes, by words or by lines. A database keeps its length, or nothing would read it."""
    at = chance.randrange(len(content))
    if chance.random() < 0.15 or content.startswith(b"SQLite"):
        at = chance.choice([found.start() for found in re.finditer(rb"[^\0]", content)] or [at])
        return content[:at] + chance.randbytes(1) + content[at + 1 :]
    if chance.random() < 0.05:
        return content[:at]
    pieces = _PIECE.findall(content) if chance.random() < 0.75 else content.splitlines(keepends=True)
    at, new = chance.randrange(len(pieces)), chance.choice(_VALUES + _SYNTAX * 2).encode()
    old, other = pieces[at], chance.choice(pieces)
    pieces[at] = chance.choice([b"", new, new, new + old, other, other + old, old * chance.choice([2, 300])])
    return b"".join(pieces)
