"""From documents and their translations to sentence pairs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lang.codes import Pair, english_name, language_key
from lang.identification import in_wrong_language
from nmt.alignment.catalog import ENCODER, Method, encoder_knows
from nmt.alignment.methods import Aligner, Alignment, Encode, Link
from nmt.alignment.side import Text
from nmt.errors import ModelError
from nmt.progress import Progress
from server.usecases.alignment.folders import Couple, couples
from server.usecases.alignment.reading import Document, language_of, read_dictionary, read_document
from tmx.errors import InputError
from tmx.exchange.languages import Languages

DOUBTFUL_BELOW = 0.8
_SURELY_DETECTED, _JUDGED_PAIRS = 90, 100


@dataclass(frozen=True)
class AlignOptions:
    method: Method | None = None
    """By default the best for the languages."""
    presplit: bool = False
    dictionary: Path | None = None
    encoder: str = ENCODER
    names_languages: bool = False
    """Whether the pairs are to be labelled with their languages, as in TMX or a memory."""


class Aligned(NamedTuple):
    name: str
    source: list[str]
    target: list[str]
    links: list[Link]
    related: bool

    def texts(self, link: Link) -> tuple[str, str]:
        return _joined(self.source, link.source), _joined(self.target, link.target)


def detected_languages(source: Path, target: Path, presplit: bool, must_be_sure: bool) -> Languages:
    """They `must_be_sure` where the pairs are to be labelled with them."""
    own, other = language_of(source, presplit), language_of(target, presplit)
    is_sure = own.language != other.language and min(own.confidence, other.confidence) >= _SURELY_DETECTED
    if (must_be_sure and not is_sure) or (source.is_dir() and source.samefile(target)):
        raise InputError(f"cannot tell the languages of {source} and {target}; give --pair, such as tr-en")
    return Languages(own.language, other.language)


def align_documents(
    source: Path,
    target: Path,
    languages: Languages,
    options: AlignOptions,
    cache: Path,
    progress: Progress,
    warn: Callable[[str], object],
) -> list[Aligned]:
    """Of two files or two folders. What cannot be read in a folder is warned of, and the rest goes on."""
    dictionary = read_dictionary(options.dictionary, languages) if options.dictionary else []
    found = couples(source, target, languages, lambda reason: warn(f"passed over {reason}"))
    read: list[tuple[Couple, Document, Document]] = []
    for done, couple in enumerate(found):
        progress("Reading", done, len(found))
        try:
            read.append((couple, *_read(couple, languages, options.presplit)))
        except InputError as error:
            if not source.is_dir():
                raise
            warn(f"passed over {error}")
    if not read:
        raise InputError(f"no pair of documents in {source} and {target} can be read")
    texts = [(own.text, other.text) for _, own, other in read]
    if options.names_languages:
        _check_direction(texts, languages.pair)
    method = _method(options.method, languages, warn)
    encode = None if method is Method.LEXICAL else _encoder(options.encoder, cache, progress)
    alignments = Aligner(method, encode, dictionary)(texts, progress)
    aligned = []
    for (couple, own, other), alignment in zip(read, alignments, strict=True):
        if not alignment.related:
            warn(f"{couple.source} and {couple.target} seem unrelated, so they give no pairs")
        elif not alignment.vouched:
            warn(f"{couple.source} and {couple.target} share too few words to be sure that they are related")
        links = list(_by_line(alignment, own, other, with_empty=method is not Method.AGREE))
        aligned.append(Aligned(couple.name, own.lines, other.lines, links, alignment.related))
    return aligned


def _check_direction(texts: Sequence[tuple[Text, Text]], pair: Pair) -> None:
    """Swapped folders are a slip of the hand, and their short pairs would pass for either language."""
    sides = [[sentence for text in side for sentence in text.sentences] for side in zip(*texts, strict=True)]
    count = min(_JUDGED_PAIRS, *map(len, sides))
    own, other = ([side[at * len(side) // count] for at in range(count)] for side in sides)
    if 2 * sum(in_wrong_language(*both, pair) for both in zip(own, other, strict=True)) > count:
        raise InputError(f"the documents are not {pair}; check --pair, and that the source comes first")


def sentence_pairs(aligned: Sequence[Aligned]) -> Iterator[tuple[Aligned, Link]]:
    return ((document, link) for document in aligned for link in document.links if link.is_pair)


def _read(couple: Couple, languages: Languages, presplit: bool) -> tuple[Document, Document]:
    own, other = (
        read_document(path, language_key(tag), presplit)
        for path, tag in zip(couple[1:], languages, strict=True)
    )
    return own, other


def _method(chosen: Method | None, languages: Languages, warn: Callable[[str], object]) -> Method:
    lacking = [key for key in map(language_key, languages) if not encoder_knows(key)]
    if lacking and chosen not in (None, Method.LEXICAL):
        warn(f"the default encoder does not know {english_name(lacking[0])}; --method lexical may do better")
    return chosen or (Method.LEXICAL if lacking else Method.COMBINED)


def _encoder(name: str, cache: Path, progress: Progress) -> Encode:
    # Imported here because the lexical method has no use for them.
    from nmt.alignment.encoder import SentenceEncoder
    from nmt.models.loading import usable_cores

    try:
        return SentenceEncoder(name, cache, progress, usable_cores())
    except ModelError as error:
        raise ModelError(f"{error}; --method lexical needs no model") from error


def _by_line(alignment: Alignment, source: Document, target: Document, with_empty: bool) -> Iterator[Link]:
    """An empty line is alone, unless it lies inside a link."""
    done = [0, 0]

    def empty_lines(side: int, end: int) -> Iterator[Link]:
        for line in range(done[side], end) if with_empty else ():
            own = range(line, line + 1)
            yield Link(range(0), own, 1.0) if side else Link(own, range(0), 1.0)

    for link in alignment.links:
        own, other = _lines(source, link.source), _lines(target, link.target)
        for side, lines in enumerate([own, other]):
            if lines:
                yield from empty_lines(side, lines.start)
                done[side] = lines.stop
        yield Link(own, other, link.confidence)
    yield from empty_lines(0, len(source.lines))
    yield from empty_lines(1, len(target.lines))


def _lines(document: Document, sentences: range) -> range:
    numbers = document.line_of_sentence
    return range(numbers[sentences[0]], numbers[sentences[-1]] + 1) if sentences else sentences


def _joined(lines: list[str], numbers: range) -> str:
    return " ".join(filter(None, lines[numbers.start : numbers.stop]))
