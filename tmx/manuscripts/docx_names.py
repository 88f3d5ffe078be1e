"""The names of WordprocessingML."""

from docx.oxml.ns import nsmap

from tmx.documents.xml_file import Element

W = f"{{{nsmap['w']}}}"
MATH = f"{{{nsmap['m']}}}"
DRAWING = f"{{{nsmap['wp']}}}"
COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"


def w(names: str) -> tuple[str, ...]:
    return tuple(W + name for name in names.split())


def setting(element: Element, path: str) -> str:
    """The `w:val` at a path such as `pPr/pStyle`, or nothing."""
    found = element.find("/".join(W + name for name in path.split("/")))
    return "" if found is None else found.get(W + "val", "")


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
