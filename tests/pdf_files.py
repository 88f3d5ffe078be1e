"""Small PDF files."""

import io

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject


def pdf_file(*pages, password=None):
    """Each page is a list of lines in Windows-1252."""
    writer = PdfWriter()
    font = {
        "/Type": "/Font",
        "/Subtype": "/Type1",
        "/BaseFont": "/Helvetica",
        "/Encoding": "/WinAnsiEncoding",
    }
    for lines in pages:
        page, content = writer.add_blank_page(595, 842), ContentStream(None, None)
        page[NameObject("/Resources")] = _objects({"/Font": {"/F": font}})
        shown = "".join(f"<{line.encode('cp1252').hex()}> Tj 0 -14 Td " for line in lines)
        content.set_data(f"BT /F 11 Tf 50 800 Td {shown}ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(output := io.BytesIO())
    return output.getvalue()


def _objects(value):
    if isinstance(value, str):
        return NameObject(value)
    return DictionaryObject({NameObject(key): _objects(inner) for key, inner in value.items()})
