"""Telling XLIFF 1 from XLIFF 2."""

from pathlib import Path

from tmx.documents.document import BilingualDocument
from tmx.documents.xliff1 import Xliff1Document
from tmx.documents.xliff2 import Xliff2Document
from tmx.documents.xml_file import XmlFile, local_name


def read_xliff(path: Path, most: int | None = None) -> BilingualDocument:
    xml = XmlFile(path)
    if local_name(xml.root) != "xliff":
        raise xml.error(xml.root, f"not XLIFF: the root element is <{local_name(xml.root)}>")
    xml.required_child(xml.root, "file")
    _, namespaced, version = xml.namespace.partition("xliff:document:")
    if not namespaced:
        version = xml.root.get("version", "1")
    if version.startswith("1"):
        return Xliff1Document(xml, most)
    if version.startswith("2"):
        return Xliff2Document(xml, most)
    raise xml.error(xml.root, f"XLIFF {version.rstrip('}')} is not supported, only 1.x and 2.x")
