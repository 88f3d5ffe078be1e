"""What the shipped gates learn from: openly licensed streams, replayed in order with t5-small."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.data import read_rows
from lang.codes import Pair
from lang.facts import WORD
from nmt.engine.translator import Request
from nmt.fusion.fusion import Fusion
from nmt.fusion.training import Lessons, lessons_of
from nmt.lm.reader import LanguageModel
from server.usecases.throwaway import Pairs, throwaway
from server.usecases.translation.suggest import examples_of
from tmx.segment import Segment

PAIR = Pair("en", "de")
Stream = list[tuple[str, str]]
EVALUATED = 1500
"""The first segments of a stream are kept for measuring; the gates see none of them, even as history."""


def all_lessons(data: Path, fusion: Fusion, lm: LanguageModel) -> Iterator[tuple[str, Lessons]]:
    def pairs(name: str, source: str = "source", target: str = "target") -> Stream:
        return [(row[source], row[target]) for row in read_rows(data, name)]

    handbook = pairs("streams/en-de.debian-handbook")[EVALUATED:]
    messages = pairs("streams/en-de.postgres-messages")[EVALUATED:]
    news = pairs("testsets/ntrex128", "en", "de")
    edited = [tuple(map(_untokenised, pair)) for pair in pairs("postedits/en-de.mlqe-pe.train", "src", "pe")]
    prose = [target for _, target in handbook + news]
    short = [source for source, _ in handbook + messages[::4] + news if 3 < source.count(" ") < 16]
    jobs = simulated_first_corrections(short, fusion, prose)
    yield "simulated first corrections", lessons_from_first_corrections(jobs, fusion)

    real = {
        "handbook": handbook[:1800],
        "messages": messages[:3000],
        "news": news[:600],
        "post-edits": edited[:700],
    }
    for name, stream in real.items():
        yield name, lessons_from(stream, fusion, lm)

    edits = simulated_term_corrections([source for source, _ in handbook[-950:] + news[-850:]], fusion, prose)
    streams = [edits[:500], *(edits[start : start + 40] for start in range(500, len(edits), 40))]
    yield "simulated terms", Lessons.joined([lessons_from(stream, fusion, lm) for stream in streams])


def simulated_term_corrections(sources: Sequence[str], fusion: Fusion, prose: Sequence[str]) -> Stream:
    """The model's own translations, with some of its words always replaced by others, as by an editor with
    a glossary who now and then changes their mind. Real streams have too few such corrections."""
    draw, terms = random.Random(0), _terms_of(prose)

    def replacement(word: str) -> str:
        if draw.random() > (0.3 if word.istitle() else 0.08):
            return word
        term = draw.choice(terms[word.istitle()])
        return f"{draw.choice(terms[False])} {term}" if draw.random() < 0.25 else term

    chosen: dict[str, str] = {}
    stream = []
    for source, mt in zip(sources, fusion.translator.translate(list(map(Request, sources))), strict=True):
        for word in dict.fromkeys(WORD.findall(mt.text)[1:]):
            if _could_be_term(word) and word not in source and (word not in chosen or draw.random() < 0.06):
                chosen[word] = replacement(word)
        stream.append((source, _replaced(mt.text, chosen)))
    return stream


def simulated_first_corrections(
    sources: Sequence[str], fusion: Fusion, prose: Sequence[str]
) -> Iterator[Stream]:
    """Jobs of two to four sentences that share a word of the model's, which the editor replaces in each."""
    draw, terms = random.Random(1), _terms_of(prose)
    holders = defaultdict(list)
    for source, mt in zip(sources, fusion.translator.translate(list(map(Request, sources))), strict=True):
        for word in dict.fromkeys(WORD.findall(mt.text)[1:]):
            if _could_be_term(word) and word not in source:
                holders[word].append((source, mt.text))
    for word, pairs in holders.items():
        for _ in range(min(len(pairs) // 2, 2)):
            term, job = (
                draw.choice(terms[word.istitle()]),
                draw.sample(pairs, min(len(pairs), draw.choice([2, 2, 3, 4]))),
            )
            yield [(source, _replaced(text, {word: term})) for source, text in job]


def _terms_of(prose: Sequence[str]) -> dict[bool, list[str]]:
    """German nouns under True, and other long words under False."""
    words = sorted({word for text in prose for word in WORD.findall(text)[1:] if _could_be_term(word)})
    return {
        True: [word for word in words if word.istitle()],
        False: [word for word in words if word.islower()],
    }


def _replaced(text: str, replacements: dict[str, str]) -> str:
    return WORD.sub(lambda found: replacements.get(found[0], found[0]), text)


def _could_be_term(word: str) -> bool:
    return word.isalpha() and len(word) > (3 if word.istitle() else 7)


def lessons_from(stream: Stream, fusion: Fusion, lm: LanguageModel | None) -> Lessons:
    """Each segment is a lesson before it joins the memory. Every sixth gets the language model's opinion."""
    with throwaway([], PAIR) as memory:
        recalled = zip(stream, memory.recall_then_learn(_segments(_with_bad_rows(stream))), strict=True)
    return lessons_of(
        [(pair, examples_of(found)) for pair, found in recalled if not found.exact], fusion, lm, every=6
    )


def lessons_from_first_corrections(jobs: Iterable[Stream], fusion: Fusion) -> Lessons:
    return lessons_of([(job[at], job[:at][::-1]) for job in jobs for at in range(1, len(job))], fusion, None)


def _segments(stream: Iterable[tuple[str, str]]) -> Pairs:
    return [(Segment.of([source]), Segment.of([target])) for source, target in stream]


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
