"""Small Word files, written as Word writes them."""

import io
import zipfile

from lxml import etree

OPEN_XML = "http://schemas.openxmlformats.org"
NAMESPACES = {
    "w": f"{OPEN_XML}/wordprocessingml/2006/main",
    "m": f"{OPEN_XML}/officeDocument/2006/math",
    "mc": f"{OPEN_XML}/markup-compatibility/2006",
    "wp": f"{OPEN_XML}/drawingml/2006/wordprocessingDrawing",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def relationships(targets):
    links = "".join(
        f'<Relationship Type="{OPEN_XML}/officeDocument/2006/relationships/{kind}" Target="{to}"/>'
        for kind, to in targets.items()
    )
    return f'<Relationships xmlns="{OPEN_XML}/package/2006/relationships">{links}</Relationships>'


def word_file(body, **parts):
    """Each keyword, such as `footnotes`, gives the content of that part."""
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    contents = {"document": f"<w:body>{body}</w:body>", **parts}
    return zipped(
        {
            "_rels/.rels": relationships({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": relationships(
                {"image": "NULL", **{name: f"{name}.xml" for name in parts}}
            ),
            **{
                f"word/{name}.xml": f"<w:{name} {declared}>{xml}</w:{name}>" for name, xml in contents.items()
            },
        }
    )


def p(*content):
    """Plain strings become runs."""
    return f"<w:p>{''.join(one if one.startswith('<') else r(one) for one in content)}</w:p>"


def r(content, properties=""):
    inside = content if content.startswith("<") else f'<w:t xml:space="preserve">{content}</w:t>'
    return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}{inside}</w:r>"


def begin(instruction):
    start, separator = (r(f'<w:fldChar w:fldCharType="{kind}"/>') for kind in ("begin", "separate"))
    halves = (r(f"<w:instrText>{half}</w:instrText>") for half in (instruction[:2], instruction[2:]))
    return start + "".join(halves) + separator


END = r('<w:fldChar w:fldCharType="end"/>')


def field(instruction, result):
    return begin(instruction) + (result if result.startswith("<") else r(result)) + END


def find(content, path, part="document"):
    return etree.fromstring(unzipped(content)[f"word/{part}.xml"]).xpath(path, namespaces=NAMESPACES)


def texts(content, part="document"):
    return [
        "".join(paragraph.xpath(".//w:t/text() | .//m:t/text()", namespaces=NAMESPACES))
        for paragraph in find(content, "//w:p", part)
    ]
