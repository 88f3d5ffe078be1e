"""The bill as one page that needs no other file, with the changes marked."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from rapidfuzz.distance import Indel

from server.cli.bill.layout import (
    TOTAL_COLUMNS,
    cell_text,
    heading_of,
    remarks,
    segment_sections,
    title_of,
    total_rows,
)
from server.cli.standalone_page import as_html, page_head
from server.printing import one_line

_TOKEN = re.compile(r" ?(?:\w+|\S)")
_FIGURES = ("source_words", "character_edits", "ter")
_STYLE = """
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2126; background: #fff; margin: 2em }
h1 { font-size: 1.5em; margin-bottom: 0 }
h2 { font-size: 1.15em; margin-top: 2em }
p, small { color: #555e66 }
table { border-collapse: collapse }
th, td { text-align: left; vertical-align: top; padding: .4em .7em; border-bottom: 1px solid #d5d9dd }
th { background: #f0f2f4; position: sticky; top: 0 }
tr { break-inside: avoid }
.segments { width: 100% }
.text { width: 23%; overflow-wrap: anywhere }
.total td { font-weight: bold; border-bottom: 2px solid #1c2126 }
td.band { white-space: nowrap }
.figure { text-align: right; font-variant-numeric: tabular-nums }
del { color: #9c1c1c; background: #fde7e7 }
ins { color: #0d5c27; background: #dff5e4 }
@page { size: landscape }
"""


def page(bill: dict[str, Any]) -> Iterator[str]:
    yield page_head(f"{bill['file']}: editing effort", _STYLE)
    yield (
        f"<body><h1>Editing effort</h1><p>{as_html(title_of(bill))}</p>\n<table>{_headings(TOTAL_COLUMNS)}"
    )
    for rows, kind in zip(total_rows(bill), ("band", "total", "apart"), strict=True):
        for row in rows:
            yield f'<tr class="{kind}"><td>{as_html(row["band"])}</td>'
            yield f"{_figures(row, TOTAL_COLUMNS[1:])}</tr>\n"
    yield f"</table><p>{as_html(' '.join(remarks(bill)))}</p>\n"
    columns = ("number", "source", "mt", "target", "origin", "band", *_FIGURES)
    for name, segments in segment_sections(bill).items():
        yield f'<h2>{name}</h2><table class="segments">{_headings(columns)}'
        yield from map(_segment, segments)
        yield "</table>\n"
    yield "</body></html>\n"


def marked_changes(start: str, final: str) -> tuple[str, str]:
    """Both texts as HTML, the first with its deleted words marked and the second with its inserted ones."""
    old, new = (_TOKEN.findall(" " + one_line(text)) for text in (start, final))
    before, after = "", ""
    for step in Indel.opcodes([token.strip() for token in old], [token.strip() for token in new]):
        is_kept = step.tag == "equal"
        before += _run(old[step.src_start : step.src_end], "" if is_kept else "del")
        after += _run(new[step.dest_start : step.dest_end], "" if is_kept else "ins")
    return before.strip(), after.strip()


def _run(tokens: list[str], tag: str) -> str:
    text = escape("".join(tokens))
    return f"{' ' * text.startswith(' ')}<{tag}>{text.lstrip()}</{tag}>" if tag and text else text


def _segment(segment: dict[str, Any]) -> str:
    start, final = segment["mt"], segment["target"]
    texts = ("", as_html(final)) if start is None else marked_changes(start, final)
    cells = "".join(
        f'<td class="text" dir="auto">{text}</td>' for text in (as_html(segment["source"]), *texts)
    )
    origin, band = (
        f'<td class="{field}">{as_html(segment[field])}<br><small>{as_html(segment[detail])}</small></td>'
        for field, detail in (("origin", "engine"), ("band", "state"))
    )
    return f"<tr><td>{segment['number']}</td>{cells}{origin}{band}{_figures(segment, _FIGURES)}</tr>\n"


def _headings(columns: Iterable[str]) -> str:
    figure = ' class="figure"'
    cells = (f"<th{figure * (column in TOTAL_COLUMNS[1:])}>{heading_of(column)}</th>" for column in columns)
    return f"<thead><tr>{''.join(cells)}</tr></thead>\n"


def _figures(row: dict[str, Any], columns: Iterable[str]) -> str:
    return "".join(f'<td class="figure">{cell_text(row[column])}</td>' for column in columns)
