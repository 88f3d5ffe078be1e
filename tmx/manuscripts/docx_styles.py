"""The formatting of runs, and the styles of text that is never translated."""

import re
from copy import copy, deepcopy

from lxml import etree

from tmx.documents.xml_file import XML_SPACE, Element, local_name
from tmx.manuscripts.docx_names import W, descendant, setting, w

# Word parts runs for these, though they look the same.
_UNSEEN = w("lang noProof webHidden kern bCs iCs szCs")
_UNSEEN_FONTS = w("hint eastAsia eastAsiaTheme cs cstheme")
_AFTER_LANGUAGE = w("eastAsianLayout specVanish oMath")
_SYMBOL_FONTS = ("Symbol", "Wingdings", "Webdings", "MT Extra")
_KEPT = re.compile(
    r"(?:endnote ?|citavi ?)?bibliography(?: ?\d+| entry)?|source ?(?:code|text)|verbatim ?char"
    r"|preformatted ?text|html ?(?:code|preformatted)",
    re.IGNORECASE,
)
HIDDEN = ("vanish", frozenset[tuple[str, str]]())


class Look:
    """The properties that some runs share. A long document has few, so each is read once."""

    def __init__(self, run: Element) -> None:
        self.style = _style_of(run)
        self.named_style = setting(run, "rPr/rStyle")
        self.is_index = setting(run, "rPr/vertAlign") in ("subscript", "superscript")
        fonts = descendant(run, "rPr/rFonts")
        self.is_symbols = fonts is not None and fonts.get(W + "ascii", "").startswith(_SYMBOL_FONTS)
        """In such a font, `a` is no letter of the text but an alpha or a tick."""
        self._properties = [deepcopy(one) for one in run.iterchildren(W + "rPr")]
        self._runs: dict[str | None, Element] = {}

    def new_run(self, language: str | None) -> Element:
        """With an empty text. Without a language, it keeps the one that it had."""
        if language not in self._runs:
            self._runs[language] = run = etree.Element(W + "r", nsmap={"w": W[1:-1]})
            run.extend(map(deepcopy, self._properties))
            if language:
                _set_language(run, language)
            etree.SubElement(run, W + "t").set(XML_SPACE, "preserve")
        return copy(self._runs[language])


class Looks:
    def __init__(self) -> None:
        self._known: dict[object, Look] = {}

    def of(self, run: Element) -> Look:
        key = tuple((one.tag, *one.items()) for one in run[0].iter("*")) if run[0].tag == W + "rPr" else ()
        if key not in self._known:
            self._known[key] = Look(run)
        return self._known[key]


def _style_of(run: Element) -> frozenset[object]:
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


def _set_language(run: Element, language: str) -> None:
    properties = run[0] if len(run) else etree.SubElement(run, W + "rPr")
    mark = properties.find(W + "lang")
    if mark is None:
        # Word insists on the schema's order, in which its later extensions come last.
        later = [one for one in properties.iterchildren("*") if _follows_language(one)]
        mark = etree.SubElement(properties, W + "lang")
        if later:
            later[0].addprevious(mark)
    mark.set(W + "val", language)


def _follows_language(one: Element) -> bool:
    return one.tag in _AFTER_LANGUAGE or not one.tag.startswith(W)
