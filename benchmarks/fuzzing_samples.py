"""The files that fuzzing starts from: our own, and other tools' where their folder is given."""

import gzip
import io
from pathlib import Path

from openpyxl import Workbook

from lang.codes import Pair
from tests.memory_helpers import tmx, tu
from tests.pdf_files import pdf_file
from tests.word_files import begin, field, p, r, word_file, zipped
from tmx.glossary.writing import glossary_pieces

_ROOT = Path(__file__).parent.parent
_LARGEST = 16_000
"""Bytes. A large sample costs more time, and a change in it meets no more code."""

_MARKDOWN = """---
title: Başlık
---
# Giriş {#sec}

Bu *bir* **deneme\\***dir.[^a] `kod` ve $x^2$ [bkz. @ak2020, s. 3] &amp; <b>az</b>.\\
Bkz. [site](https://example.org/a "T"), [kılavuz], <https://example.org> ve ![bir *resim*](a.png){w=5}.

> - [x] Birinci iş
>   bitti.^[Kısa ~~bir~~ not.]
>
> 1.\tİkinci

| Ad | Değer |
|:---|---:|
| a \\| b | `c` |

Başlık
===

[^a]: Dipnot
    sürüyor.

[kılavuz]: k.html
"""
_PO = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Language: en\nX-Source-Language: tr\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

# tashih:mt:model @0123456789ab "A file"
#: a.c:1
#, fuzzy, c-format
#| msgid "Eski"
msgctxt "menü"
msgid "Bir dosya\n"
msgid_plural "%d dosya\n"
msgstr[0] "A file\n"
msgstr[1] ""

msgid "\"Aç\""
msgstr ""

#~ msgid "Eski"
#~ msgstr "Old"
"""
_WORD = word_file(
    p("Bu ", r("bir", "<w:b/>"), " denemedir.", r('<w:footnoteReference w:id="1"/>'), " İkinci cümle.")
    + p(
        '<w:bookmarkStart w:id="1" w:name="a"/>',
        "Tablo ",
        field("SEQ Tablo", "1"),
        '<w:bookmarkEnd w:id="1"/>',
    )
    + p("Bkz. ", f"<w:hyperlink>{r('bu sayfa')}</w:hyperlink>", r("<w:tab/>"), field("ADDIN ZOTERO", "(Ak)"))
    + p(
        f"<w:ins>{r('Yeni ')}</w:ins><w:del>{r('eski')}</w:del>",
        "V",
        r("1", '<w:vertAlign w:val="subscript"/>'),
    )
    + p('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', "B")
    + p("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "aşlık ", "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>")
    + p(f"<w:sdt><w:sdtPr/><w:sdtContent>{r('Denetim')}</w:sdtContent></w:sdt>", r("<w:noBreakHyphen/>"))
    + p(
        r(
            f"<mc:AlternateContent><mc:Choice>{p('Kutu')}</mc:Choice><mc:Fallback>{p('Kutu')}</mc:Fallback></mc:AlternateContent>"
        )
    )
    + f"<w:tbl><w:tr><w:trPr/><w:tc>{p(begin('TOC'), 'Hücre', r('<w:br/>'), 'sonu')}</w:tc></w:tr></w:tbl>",
    footnotes=f'<w:footnote w:id="1">{p(r("<w:footnoteRef/>"), " Dipnot.")}</w:footnote>',
    styles='<w:style w:styleId="K"><w:name w:val="Bibliography"/></w:style>',
)
_OUR_FACTS = {
    "start": "The heart",
    "start-tagged": '[["alone", "x0", "*"], "The heart"]',
    "seconds": "2.5",
    "edited-at": "2020-01-02T03:04:05.5+00:00",
    "reviewed": "yes",
}
_TMX = tmx(
    tu('<bpt i="1" x="1">[</bpt>Kalp<ept i="1">]</ept><ph><sub>a</sub></ph>', '<hi x="1">Heart</hi>'),
    tu(
        'Kalp<ph type="x-tashih-character-000B"/>',
        'A heart<it pos="end" type="x-tashih-g0"/>',
        'changedate="20200102T030405Z" changeid="editor"',
        "".join(f'<prop type="x-tashih-{name}">{text}</prop>' for name, text in _OUR_FACTS.items()),
    ),
)
_TABLE = 'source\ttarget\tmt\tdoc\n<b0>Kalp</b0> atar.\t<b0>It</b0> beats.\tBeats\t1\nO, "ak"\tIt\t\t2\n'
_TERMS = [("kalp", "heart", "preferred"), ("kalp", "=cor", "deprecated"), ("ağ; örgü", "net", "admitted")]
_PROJECT = '<Project><LanguageDirection TargetLanguageCode="de"/></Project>'


def samples(data: Path | None) -> dict[str, bytes]:
    """By a name whose ending says the format."""
    paths = [
        *_ROOT.glob("tests/fixtures/states/*"),
        *_ROOT.glob("examples/*.xlf"),
        *_ROOT.glob("examples/*.csv"),
    ]
    paths += data.glob("formats/*valid/*/*") if data else []
    found = {path.name: path.read_bytes() for path in sorted(paths) if path.stat().st_size <= _LARGEST}
    return found | {
        "paper.md": _MARKDOWN.encode(),
        "paper.docx": _WORD,
        "paper.txt": "Bu <b0>bir</b0> dene-\r\nmedir.<x1/> Dr. Ak %5'i gördü.\n\n<x0/>\n".encode(),
        "paper.pdf": pdf_file(
            ["A head", "The first line runs", "on to here.", "1"], ["A head", "It ends.", "2"]
        ),
        "messages.po": _PO.encode(),
        "memory.tmx": _TMX.encode(),
        "pairs.tsv": _TABLE.encode(),
        "pairs.tsv.gz": gzip.compress(_TABLE.encode(), mtime=0),
        "pairs.csv": b'Title\r\nsource;target;literal\r\n"Bir\r\n""ak""";\'=One;yes\r\n',
        "words.dic": "heart @ kalp\nthe net @ ağ\n".encode(),
        "terms.tbx": b"".join(glossary_pieces(_TERMS, Pair("tr", "en"), ".tbx")),
        "terms.xlsx": _workbook(),
        "job.mqxlz": zipped({"document.mqxliff": found["draft.mqxliff"], "skeleton.xml": "<a/>"}),
        "job.sdlppx": zipped({"job.sdlproj": _PROJECT, "de/a.sdlxliff": found["draft.sdlxliff"]}),
    }


def _workbook() -> bytes:
    book = Workbook()
    for row in [("Terms",), ("Türkçe", "English", "Status"), *_TERMS, (1, 2.5, None, True)]:
        book.active.append(row)
    book.save(output := io.BytesIO())
    return output.getvalue()
