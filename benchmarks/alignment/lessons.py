"""What the aligner's weights are fitted on: the dev article of Text+Berg, and damaged copies of other texts.

Neither the test articles nor NTREX are among them.
"""

import random
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from benchmarks.alignment.data import Known, Row, damaged, documents, known, text_berg

QUARTERS = 4


class Material(NamedTuple):
    truths: list[Known]
    """Documents that are aligned together."""
    count: float = 1
    quarter: int | None = None
    """Of the dev article, if they are made from it."""


def pieces(rows: list[Row], draw: random.Random, least: int, most: int) -> Iterator[list[Row]]:
    while rows:
        size = draw.randint(least, most)
        yield rows[:size]
        rows = rows[size:]


def roughened(rows: list[Row], draw: random.Random) -> Known:
    """Damage of several degrees, sentences cut at a comma, and now and then a missing passage."""
    rows = damaged(rows, draw, *draw.choice([(0.01, 0.03), (0.03, 0.1), (0.1, 0.1), (0.1, 0.1), (0.15, 0.1)]))
    for row in rows:
        side = row[draw.randrange(2)]
        if all(row) and draw.random() < 0.1 and (comma := re.match(r"(.{25,}?), (.)(.{25,})", side[0])):
            side[:1] = comma[1] + ".", comma[2].upper() + comma[3]
    if len(rows) > 12 and draw.random() < 0.2:
        start, side = draw.randrange(len(rows) - 6), draw.randrange(2)
        for at in range(start, start + 6):
            rows[at] = (rows[at][0], []) if side else ([], rows[at][1])
    return known(filter(any, rows))


def finely_cut(row: Row) -> list[Row]:
    """Cut as Text+Berg is, also at colons and semicolons, where the links are then plain from the counts."""
    source, target = (re.split(r"(?<=[:;])\s+|(?<=[a-zß]{3}[.!?])\s+(?=[A-Z])", side[0]) for side in row)
    if min(len(source), len(target)) == 1:
        return [(source, target)]
    ratios = [len(own) / len(other) for own, other in zip(source, target, strict=False)]
    if len(source) == len(target) and max(ratios) < 1.5 * min(ratios):
        return [([own], [other]) for own, other in zip(source, target, strict=True)]
    return [row]


def whole_translations(data: Path, draw: random.Random) -> Iterator[Known]:
    """With hardly a sentence missing: news that is rich in its translators' own merges, and verses, whose
    two translations are far apart."""
    (news,) = documents(data, "testsets/en-de.newstest2014")
    cut = map(finely_cut, news[:1100])
    merges = [row for rows in cut for row in rows if len(row[0]) != len(row[1]) or draw.random() < 0.2]
    (verses,) = documents(data, "train/tr-en.bible")
    for rows in merges, list(chain.from_iterable(map(finely_cut, verses[9000:9090]))):
        yield from (known(damaged(part, draw, 0.01, 0)) for part in pieces(rows, draw, 30, 90))


def with_short_sentences(data: Path, rows: list[Row], draw: random.Random) -> Iterator[Known]:
    """Narrative has many, often joined to a neighbour. In the other lessons they are mostly debris."""
    (everyday,) = documents(data, "train/tr-en.tatoeba")
    short = [row for row in everyday if min(len(side[0]) for side in row) <= draw.choice([11, 11, 13, 20])]
    mixed: list[Row] = []
    for row in rows:
        for extra in draw.sample(short, draw.choice([0, 1, 1, 2])):
            if draw.random() < 0.25:
                joined = [own + other for own, other in zip(*draw.sample([row, extra], 2), strict=True)]
                side = draw.randrange(2)
                joined[side][:2] = [f"{joined[side][0].rstrip('.!?')}, {joined[side][1]}"]
                row = joined[0], joined[1]
            else:
                mixed.append(extra)
        mixed.append(row)
    yield from (known(damaged(part, draw, 0.01, 0)) for part in pieces(mixed, draw, 30, 90))


def rows_of(truth: Known) -> list[Row]:
    return [([truth.source[i] for i in own], [truth.target[j] for j in other]) for own, other in truth.links]


def unrelated(source: list[str], target: list[str]) -> Known:
    return known([*(([one], []) for one in source), *(([], [one]) for one in target)])


def with_captions(rows: list[Row], draw: random.Random) -> Known:
    """As scanned pages have them: a few of the page's own words, or noise, amid one side's sentences."""
    mixed: list[Row] = []
    for at, row in enumerate(rows):
        side = draw.randrange(2)
        for _ in range(draw.choice([1, 1, 2, 3]) if draw.random() < 0.04 else 0):
            words = " ".join(draw.choice(rows[max(at - 10, 0) : at + 10])[side]).split()
            first = draw.randrange(len(words) // 2 + 1)
            caption = " ".join(words[first : first + draw.randint(2, 7)]).strip(" ,.")
            if len(caption) < 8 or draw.random() < 0.3:
                caption = "".join(draw.choices("iljfJVm 1.,-*^", k=draw.randint(2, 8))).strip() or "-"
            caption = caption[0].upper() + caption[1:] + draw.choice(["", " ."])
            mixed.append(([], [caption]) if side else ([caption], []))
        mixed.append(row)
    return known(mixed)


def loosened(rows: list[Row], draw: random.Random) -> list[Row]:
    """As a free translator works: a clause is left out, or moved into the next sentence."""
    rows = [(list(source), list(target)) for source, target in rows]
    loose: list[Row] = []
    while rows:
        row, side, lot = rows.pop(0), draw.randrange(2), draw.random()
        if lot < 0.25 and (comma := re.fullmatch(r"(.{30,}), (.)([^,]{15,}).", row[side][-1])):
            row[side][-1] = comma[1] + "."
            if lot < 0.08 and rows:
                following = rows.pop(0)
                following[side][0] = f"{comma[2].upper()}{comma[3]}, {following[side][0]}"
                row = row[0] + following[0], row[1] + following[1]
        loose.append(row)
    return loose


def misread(rows: list[Row], draw: random.Random) -> list[Row]:
    """As by OCR: wrong letters, and now and then a lost full stop."""

    def scanned(sentence: str) -> str:
        letters = (
            draw.choice("ceilnrtu1 ") if one.islower() and draw.random() < 0.04 else one for one in sentence
        )
        return "".join(letters).removesuffix(" ." if draw.random() < 0.05 else "")

    return [(list(map(scanned, source)), list(map(scanned, target))) for source, target in rows]


def dev_quarters(data: Path) -> list[list[Row]]:
    (article,) = text_berg(data, "dev")
    rows = rows_of(article)
    return [rows[at * len(rows) // QUARTERS : (at + 1) * len(rows) // QUARTERS] for at in range(QUARTERS)]


def from_dev(data: Path) -> Iterator[Material]:
    """The only links here that translators made and people marked, so they count most."""
    draw, scanner = random.Random(3), random.Random(7)
    for quarter, rows in enumerate(dev_quarters(data)):
        yield Material([known(rows)], 2, quarter)
        yield Material([known(misread(rows, scanner))], 1, quarter)
        yield Material([with_captions(rows, draw)], 1, quarter)
        for part in pieces(rows, draw, 20, 50):
            yield Material([known(filter(any, damaged(part, draw, 0.04, 0)))], 1, quarter)


def free_translations(data: Path, news: list[Row]) -> Iterator[Known]:
    """FLORES's German and Turkish were both translated from English, so they are further apart than most."""
    (flores,) = documents(data, "testsets/flores200-devtest", "de", "tr")
    rows, draw = flores[700:900], random.Random(8)
    yield known(damaged(list(chain.from_iterable(map(finely_cut, rows))), random.Random(4)))
    for part in pieces(loosened(rows + news, draw), draw, 30, 90):
        yield known(damaged(part, draw, 0.02, 0.05))


def strangers(truths: list[Known], count: int, weight: float) -> Iterator[Material]:
    """The sources of the first with the targets of the last."""
    for one, other in zip(truths[:count], truths[-count:], strict=True):
        yield Material([unrelated(one.source, other.target)], weight)


def without_encoder(data: Path, news: list[Row], draw: random.Random) -> Iterator[Material]:
    """Lengths and spellings need more lessons, above all in what is missing, and these cost no encoding."""
    (punjabi,) = documents(data, "testsets/flores200-devtest", "en", "pa")
    alone = [roughened(part, draw) for part in pieces(punjabi[:400], draw, 4, 30)]
    yield from (Material([one]) for one in alone)
    yield Material([known(damaged(punjabi[200:600], draw))])
    gappy = [known(damaged(part, draw, 0.2, 0.1)) for part in pieces(punjabi[:600], draw, 10, 30)]
    yield from (Material([one]) for one in gappy[:12])
    yield Material(gappy[12:])
    yield Material([known(damaged(news[400:900], draw, 0.2, 0.1))])
    articles = [known(damaged(part, draw)) for part in pieces(news[900:1500], draw, 6, 30)]
    yield from (Material([one]) for one in articles)
    yield from strangers(alone, 10, 1)
    yield from strangers(articles, 15, 1)


def lessons(data: Path, with_encoder: bool) -> Iterator[Material]:
    """Of every length from four sentences to five hundred, so that no weight suits only one."""
    # Hardly a sentence of the dev article is missing, which only the encoder can make up for.
    yield from (one._replace(count=one.count * (1 if with_encoder else 0.4)) for one in from_dev(data))
    draw = random.Random(0)
    (news,) = documents(data, "testsets/tr-en.newstest2016")
    alone = [roughened(part, draw) for part in pieces(news[:400], draw, 4, 30)]
    abstracts = [doc for doc in documents(data, "streams/tr-en.cardiology-abstracts") if len(doc) > 4][:30]
    folder = [roughened(abstract, draw) for abstract in abstracts]
    yield Material(folder[:20])
    yield from (Material([one]) for one in alone + folder[20:])
    yield Material([known(row for one in alone + folder[:12] for row in rows_of(one))])
    yield from strangers(alone, 6, 0.3)
    yield from strangers(folder[:12], 6, 0.3)
    yield from (Material([one]) for one in whole_translations(data, random.Random(1)))
    yield from (Material([one]) for one in with_short_sentences(data, news[:160], random.Random(2)))
    yield from (Material([one]) for one in free_translations(data, news[:200]))
    if not with_encoder:
        yield from without_encoder(data, news, draw)
