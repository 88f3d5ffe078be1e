"""An alignment as one page that needs no other file, with its doubtful links first."""

from collections.abc import Iterator, Sequence
from html import escape

from nmt.alignment.methods import Link
from server.cli.standalone_page import as_html, page_head
from server.printing import counted
from server.usecases.alignment.align import DOUBTFUL_BELOW, Aligned, sentence_pairs
from tmx.exchange.languages import Languages

_STYLE = """
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 80em; margin: 2em auto; padding: 0 1em }
h2 { font-size: 1.15em; margin-top: 2em }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
th, td { text-align: start; vertical-align: top; padding: .45em .7em; overflow-wrap: anywhere }
td { border-bottom: 1px solid #8884 }
th { background: Canvas; position: sticky; top: 0; box-shadow: 0 2px #8888 }
th:first-child { width: 7em }
td span + span::before { content: " ‖ "; opacity: .5 }
.doubtful { background: #f5a62326 }
.alone { background: #88888818 }
tr:target { outline: 2px solid Highlight; scroll-margin: 30vh }
small { display: block; opacity: .8 }
"""


def page(aligned: Sequence[Aligned], languages: Languages) -> Iterator[str]:
    doubtful = sorted(
        (link.confidence, number, place)
        for number, document in enumerate(aligned)
        for place, link in enumerate(document.links)
        if link.confidence < DOUBTFUL_BELOW
    )
    pairs = counted(sum(1 for _ in sentence_pairs(aligned)), "pair")
    table = (
        "<table><thead><tr><th>Confidence</th><th>Source ({})</th><th>Target ({})</th></tr></thead>\n".format(
            *map(escape, languages)
        )
    )
    yield page_head("Alignment", _STYLE)
    yield (
        "<body><main><h1>Alignment</h1>\n"
        f"<p>{pairs} in {counted(len(aligned), 'document')}.</p>\n<h2>Doubtful links</h2>\n"
        f"<p>{counted(len(doubtful), 'link')} with a confidence below {DOUBTFUL_BELOW}.</p>\n"
    )
    if doubtful:
        yield table
        for confidence, number, place in doubtful:
            document = aligned[number]
            lead = f'<a href="#link-{number}-{place}">{confidence:.2f}</a>'
            lead += f"<small>{as_html(document.name)}</small>"
            cells = _cells(document, document.links[place], languages)
            yield f'<tr class="doubtful"><td>{lead}</td>{cells}</tr>\n'
        yield "</table>\n"
    for number, document in enumerate(aligned):
        yield f"<h2>{as_html(document.name)}</h2>\n"
        if not document.related:
            yield "<p>The two documents seem unrelated, so they give no pairs.</p>\n"
            continue
        yield table
        for place, link in enumerate(document.links):
            if any(document.texts(link)):
                kind = "doubtful" if link.confidence < DOUBTFUL_BELOW else "pair" if link.is_pair else "alone"
                yield f'<tr id="link-{number}-{place}" class="{kind}"><td>{link.confidence:.2f}</td>'
                yield f"{_cells(document, link, languages)}</tr>\n"
        yield "</table>\n"
    yield "</main></body></html>\n"


def _cells(document: Aligned, link: Link, languages: Languages) -> str:
    sides = zip((document.source, document.target), (link.source, link.target), languages, strict=True)
    return "".join(_cell([lines[at] for at in numbers], tag) for lines, numbers, tag in sides)


def _cell(sentences: list[str], tag: str) -> str:
    if not sentences:
        return "<td><small>No counterpart</small></td>"
    spans = "".join(f"<span>{as_html(sentence)}</span>" for sentence in sentences if sentence)
    return f'<td lang="{escape(tag.replace("_", "-"))}" dir="auto">{spans}</td>'
