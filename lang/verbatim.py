"""What a translation must repeat letter for letter: placeholders, LaTeX, markup and addresses."""

import re
from enum import Enum, auto
from typing import NamedTuple

from lang.numbers import writes_percent_first
from lang.rewriting import Span, blanked

_TEXT_COMMANDS = "emph|text(?:bf|it|sc)|underline|(?:sub)*section|chapter|paragraph|caption|footnote|title"
_BRACED = r"\{(?:[^{}\n]|\{[^{}\n]{0,200}\}){0,300}\}"
_ADDRESS = r"""(?:[^\s<>"“”«»()\[\]{}]|\([^\s()]{0,99}\))*(?:[\w/=#]|\([^\s()]{0,99}\))"""
_VERBATIM = re.compile(
    rf"""
    (?P<address>
        (?<!\w)(?:(?:https?|s?ftp|file)://|www\.|(?i:doi:\ ?)?10\.\d{{4,9}}/){_ADDRESS}
      | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+
    ) | (?P<printf>
        %% | %\d{{1,2}}(?![\d$a-zA-Z]|[.,]\d)
      | (?!(?<=\d)%-?[a-z]{{2}})
        %(?:\d+\$|\(\w+\))?[-+#0]*(?:[1-9]\d*|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|[jztL])?[diuoxXeEfFgGcspmr@]
    ) | (?P<named>
        \{{\{{\ ?[\w.]+\ ?\}}\}} | [$%]?\{{[\w.\[\]]*(?:[!:][^{{}}\s]{{0,40}})?\}}
    ) | (?P<latex>
        \$\$[^$]{{1,999}}\$\$ | \\\(.{{1,300}}?\\\) | \\\[.{{1,999}}?\\\]
      # As in Pandoc, so that `$5 and $6` are prices.
      | (?<![\w$\\])\$(?:(?!\s)[^$\n]{{1,300}}(?<!\s)|\ (?=[^$\n]{{0,300}}[\\^_])[^$\n]{{1,300}}\ )\$(?!\d)
      | ~?\\(?:{_TEXT_COMMANDS})\*?\{{ | \\[nrt](?![a-z]) | \\[%&$#_]
      | ~?\\[a-zA-Z]+\*?(?:\[[^\]\n]{{0,99}}\])*(?:{_BRACED})*
    ) | (?P<markup>
        </?[a-z][a-z0-9]*(?:\ [\w-]+="[^"<>]*")*\ ?/?>
    )
    """,
    re.VERBOSE,
)
_CLUE = re.compile(r"[%{$\\<@/]|www\.")
_NAMED_OR_NUMBERED = re.compile(r"%(?:%|\(|\d+(?:\$|$))|[$%]?\{+ ?\w")
_PERCENTAGE = re.compile(r"%\d(?![\d.]*(?:\$|[dsfxX](?![^\W\d_])))")


class Kind(Enum):
    ADDRESS = auto()
    PRINTF = auto()
    NAMED = auto()
    LATEX = auto()
    MARKUP = auto()


class Verbatim(NamedTuple):
    span: Span
    text: str
    kind: Kind

    @property
    def keeps_its_turn(self) -> bool:
        """A placeholder without a name or a number is filled by its place among the others."""
        return self.kind in (Kind.PRINTF, Kind.NAMED) and not _NAMED_OR_NUMBERED.match(self.text)


def find_verbatim(text: str, language: str, from_program: bool = False) -> list[Verbatim]:
    """Turkish `%5` and `%10luk` are percentages. `%5` is a placeholder only in a program's messages."""
    found = []
    for match in _VERBATIM.finditer(text) if _CLUE.search(text) else ():
        kind, (start, end) = Kind[str(match.lastgroup).upper()], match.span()
        if kind is Kind.PRINTF and not from_program and _is_percentage(text, start, language):
            continue
        if kind is Kind.ADDRESS:
            # A Turkish suffix belongs to the sentence.
            end = start + len(re.sub(r"['’][^\W\d]+$", "", match[0]))
        found.append(Verbatim((start, end), text[start:end], kind))
    return found


def without_verbatim(text: str, language: str, from_program: bool = False) -> str:
    found = find_verbatim(text, language, from_program)
    return blanked(text, [item.span for item in found]) if found else text


def _is_percentage(text: str, start: int, language: str) -> bool:
    return bool(_PERCENTAGE.match(text, start)) and writes_percent_first(language)
