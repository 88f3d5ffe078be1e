"""The formatting of runs, and the styles of text that is never translated."""

import re

from tmx.documents.xml_file import Element, local_name
from tmx.manuscripts.docx_names import W, setting, w

# Word parts runs for these, though they look the same.
_UNSEEN = w("lang noProof webHidden kern bCs iCs szCs")
_UNSEEN_FONTS = w("hint eastAsia eastAsiaTheme cs cstheme")
_KEPT = re.compile(
    r"(?:endnote ?|citavi ?)?bibliography(?: ?\d+| entry)?|source ?(?:code|text)|verbatim ?char"
    r"|preformatted ?text|html ?(?:code|preformatted)",
    re.IGNORECASE,
)
HIDDEN = ("vanish", frozenset[tuple[str, str]]())


def style_of(run: Element) -> frozenset[object]:
    found = set()
    for properties in run.iterchildren(W + "rPr"):
        for one in properties.iterchildren("*"):
            values = frozenset(
                (name, value)
                for name, value in one.items()
                if name not in _UNSEEN_FONTS and (name, value) not in ((W + "val", "true"), (W + "val", "on"))
            )
            if one.tag not in _UNSEEN and (values or one.tag != W + "rFonts") and not _is_fitting(one):
                found.add((local_name(one), values))
    return frozenset(found)


def _is_fitting(one: Element) -> bool:
    """Text converted from a PDF has its letters spaced by under a point, differently in each word."""
    return one.tag == W + "spacing" and bool(re.fullmatch(r"-?1?\d", one.get(W + "val", "")))


def kept_styles(styles: Element) -> set[str]:
    """The ids of the styles for code and lists of references. Word localises ids, but not names."""
    return {
        style.get(W + "styleId", "")
        for style in styles.iterchildren(W + "style")
        if _KEPT.fullmatch(setting(style, "name"))
    } - {""}
