"""The names of WordprocessingML."""

from docx.oxml.ns import nsmap

from tmx.documents.xml_file import Element

W = f"{{{nsmap['w']}}}"
MATH = f"{{{nsmap['m']}}}"
DRAWING = f"{{{nsmap['wp']}}}"
COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"


def w(names: str) -> tuple[str, ...]:
    return tuple(W + name for name in names.split())


def descendant(element: Element, path: str) -> Element | None:
    """Several times as fast as `find`, which counts when it is asked of every paragraph."""
    for name in path.split("/"):
        if (child := next(element.iterchildren(W + name), None)) is None:
            return None
        element = child
    return element


def setting(element: Element, path: str) -> str:
    """The `w:val` at a path such as `pPr/pStyle`, or nothing."""
    found = descendant(element, path)
    return "" if found is None else found.get(W + "val", "")


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
