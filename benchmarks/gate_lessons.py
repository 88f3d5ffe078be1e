"""What the shipped gates learn from: openly licensed streams, replayed in order with t5-small."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.data import read_rows
from lang.codes import Pair
from lang.facts import WORD
from lang.sentences import sentence_spans
from nmt.engine.translator import Job, Request
from nmt.fusion.fusion import Fusion
from nmt.fusion.training import Lessons, lessons_of
from nmt.lm.reader import LanguageModel
from server.usecases.replay import recall_in_order
from server.usecases.translate import examples_of
from tmx.segment import Segment

PAIR = Pair("en", "de")
Stream = list[tuple[str, str]]
EVALUATED = 1500
"""The first segments of a stream are kept for measuring; the gates see none of them, even as history."""


def streams(data: Path, fusion: Fusion) -> Iterator[tuple[str, Stream]]:
    def pairs(name: str, source: str = "source", target: str = "target") -> Stream:
        return [(row[source], row[target]) for row in read_rows(data, name)]

    handbook, messages = pairs("streams/en-de.debian-handbook"), pairs("streams/en-de.postgres-messages")
    news = pairs("testsets/ntrex128", "en", "de")
    edited = [tuple(map(_untokenised, pair)) for pair in pairs("postedits/en-de.mlqe-pe.train", "src", "pe")]
    yield "handbook", handbook[EVALUATED : EVALUATED + 1800]
    yield "messages", messages[EVALUATED : EVALUATED + 3000]
    yield "news", news[:600]
    yield "post-edits", edited[:700]
    # Short jobs too, since a memory's first few corrections are the ones that a user watches.
    sources = [source for source, _ in handbook[-950:] + news[-850:]]
    edits = simulated_term_corrections(sources, fusion, [target for _, target in handbook[EVALUATED:] + news])
    yield "simulated terms", edits[:500]
    for start in range(500, len(edits), 40):
        yield "simulated terms", edits[start : start + 40]


def simulated_term_corrections(sources: Sequence[str], fusion: Fusion, prose: Sequence[str]) -> Stream:
    """The model's own translations, with some of its words always replaced by others, as by an editor with
    a glossary who now and then changes their mind. Real streams have too few such corrections."""
    draw = random.Random(0)
    words = sorted({word for text in prose for word in WORD.findall(text)[1:] if _could_be_term(word)})
    nouns, others = [word for word in words if word.istitle()], [word for word in words if word.islower()]

    def replacement(word: str) -> str:
        if draw.random() > (0.3 if word.istitle() else 0.08):
            return word
        term = draw.choice(nouns if word.istitle() else others)
        return f"{draw.choice(others)} {term}" if draw.random() < 0.25 else term

    chosen: dict[str, str] = {}
    stream = []
    for source, mt in zip(sources, fusion.translator.translate(list(map(Request, sources))), strict=True):
        for word in dict.fromkeys(WORD.findall(mt.text)[1:]):
            if _could_be_term(word) and word not in source and (word not in chosen or draw.random() < 0.06):
                chosen[word] = replacement(word)
        stream.append((source, WORD.sub(lambda found: chosen.get(found[0], found[0]), mt.text)))
    return stream


def _could_be_term(word: str) -> bool:
    return word.isalpha() and len(word) > (3 if word.istitle() else 7)


def lessons_from(stream: Stream, fusion: Fusion, lm: LanguageModel | None) -> Lessons:
    """Each segment is a lesson before it joins the memory. Every sixth gets the language model's opinion."""
    dialect = fusion.translator.dialect
    stored = [tuple(Segment.of([text]) for text in pair) for pair in _with_bad_rows(stream)]
    recalled = recall_in_order(stored, PAIR, 0)
    jobs, references = [], []
    for (source, target), found in zip(stream, recalled, strict=True):
        ids, reference = dialect.source.encode(source).ids, dialect.target.encode(target).ids
        if (
            not found.exact
            and len(sentence_spans(source, PAIR.source)) == 1
            and max(len(ids), len(reference)) < 90
        ):
            jobs.append(Job(source, "", examples_of(found), dialect.translating(ids)))
            references.append(reference)
    return lessons_of(jobs, references, fusion, lm, every=6)


def _with_bad_rows(stream: Stream) -> Iterator[tuple[str, str]]:
    """One target in thirty is cut short or is its neighbour's, as in real memories."""
    draw = random.Random(0)
    for index, (source, target) in enumerate(stream):
        damaged = [stream[index - 1][1], " ".join(target.split()[: 1 + target.count(" ") // 2])]
        yield source, draw.choice(damaged) if draw.random() < 1 / 30 else target


def _untokenised(text: str) -> str:
    for mark in ".,;:!?)":
        text = text.replace(f" {mark}", mark)
    return text.replace("( ", "(")
