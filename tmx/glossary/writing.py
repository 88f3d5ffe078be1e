"""Writing a glossary as TBX or as a table, from which the same terms are read again."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from lang.codes import Pair
from tmx.exchange.spreadsheet import SEPARATOR_BY_ENDING, spreadsheet_lines
from tmx.exchange.tmx_markup import escape, markup
from tmx.glossary.columns import has_syntax

ENDINGS = (".tbx", *SEPARATOR_BY_ENDING)

Row = tuple[str, str, str]
"""A source, a target, and `preferred`, `admitted` or `deprecated`."""

_TBX_HEADER = (
    "<martifHeader><fileDesc><sourceDesc><p>Tashih</p></sourceDesc></fileDesc>"
    '<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc></martifHeader>'
)


def glossary_pieces(rows: Sequence[Row], pair: Pair, ending: str) -> Iterator[bytes]:
    if ending == ".tbx":
        return map(str.encode, _tbx(rows, pair))
    return spreadsheet_lines(("source", "target", "status"), rows, SEPARATOR_BY_ENDING[ending], has_syntax)


def _tbx(rows: Sequence[Row], pair: Pair) -> Iterator[str]:
    """TBX-Basic in the form of 2008, which CAT tools read. Each source term is a concept."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<martif type="TBX-Basic" xml:lang="{pair.source}">\n{_TBX_HEADER}\n<text><body>\n'
    for number, (source, own) in enumerate(groupby(rows, itemgetter(0)), 1):
        targets = "".join(_term(target, status) for _, target, status in own)
        sides = zip(pair, (_term(source), targets), strict=True)
        languages = "".join(f"  {markup('langSet', {'xml:lang': tag}, terms)}\n" for tag, terms in sides)
        yield f'<termEntry id="c{number}">\n{languages}</termEntry>\n'
    yield "</body></text>\n</martif>\n"


def _term(text: str, status: str = "") -> str:
    note = status and markup("termNote", {"type": "administrativeStatus"}, f"{status}Term-admn-sts")
    return f"<tig><term>{escape(text)}</term>{note}</tig>"
