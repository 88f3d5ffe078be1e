"""What the aligner's weights are fitted on: the dev article of Text+Berg, and damaged copies of other texts.

Neither the test articles nor NTREX are among them.
"""

import random
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from benchmarks.alignment.data import Known, Row, damaged, documents, known, text_berg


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


def lessons(data: Path, with_encoder: bool, with_long: bool) -> Iterator[tuple[list[Known], float]]:
    """Documents that are aligned together, and how much they count."""
    draw = random.Random(0)
    (article,) = text_berg(data, "dev")
    yield [article], 2
    yield from (([known(part)], 2) for part in pieces(rows_of(article), draw, 30, 90))
    (news,) = documents(data, "testsets/tr-en.newstest2016")
    alone = [roughened(part, draw) for part in pieces(news[:400], draw, 4, 30)]
    abstracts = [doc for doc in documents(data, "streams/tr-en.cardiology-abstracts") if len(doc) > 4][:30]
    folder = [roughened(abstract, draw) for abstract in abstracts]
    yield folder[:20], 1
    yield from (([one], 1) for one in alone + folder[20:])
    if with_long:
        yield [known(row for one in alone + folder for row in rows_of(one))], 1
    strangers = [*zip(alone[:6], alone[-6:], strict=True), *zip(folder[:6], folder[6:12], strict=True)]
    if not with_encoder:
        (punjabi,) = documents(data, "testsets/flores200-devtest", "en", "pa")
        alone = [roughened(part, draw) for part in pieces(punjabi[:400], draw, 4, 30)]
        yield from (([one], 1) for one in alone)
        yield [known(damaged(punjabi[200:600], draw))], 1
        gappy = [known(damaged(part, draw, 0.2, 0.1)) for part in pieces(punjabi[:600], draw, 10, 30)]
        yield from (([one], 1) for one in gappy[:12])
        yield gappy[12:], 1
        yield [known(damaged(news[400:900], draw, 0.2, 0.1))], 1
        strangers += zip(alone[:4], alone[-4:], strict=True)
    yield from (([unrelated(one.source, other.target)], 0.3) for one, other in strangers)
    yield from (([one], 1) for one in whole_translations(data, random.Random(1)))
    yield from (([one], 1) for one in with_short_sentences(data, news[:160], random.Random(2)))
