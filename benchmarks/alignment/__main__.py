"""The figures of docs/alignment.md.

python -m benchmarks.alignment ../shared [--only text-berg ntrex unrelated growth speed]
"""

import random
import time
import tracemalloc
from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from benchmarks.alignment.data import (
    Known,
    damaged,
    documents,
    known,
    remembering_encoder,
    strict_scores,
    text_berg,
)
from benchmarks.data import arguments
from nmt.alignment.catalog import Method
from nmt.alignment.methods import Aligner, Alignment
from nmt.alignment.side import Text
from nmt.alignment.spelling import keys_of
from server.usecases.alignment.align import DOUBTFUL_BELOW

SEED = 2020
JOINED = 25
NTREX_METHODS = {("tr", "en"): [Method.COMBINED, Method.LEXICAL], ("en", "pa"): [Method.LEXICAL]}
encoder = cache(remembering_encoder)


def aligned(truths: Sequence[Known], method: Method) -> list[Alignment]:
    """As the documents of two folders."""
    aligner = Aligner(method, None if method is Method.LEXICAL else encoder())
    return aligner([(Text(truth.source), Text(truth.target)) for truth in truths])


def each_alone(truths: Sequence[Known], method: Method) -> list[Alignment]:
    return [aligned([truth], method)[0] for truth in truths]


def report(name: str, truths: Sequence[Known], alignments: Sequence[Alignment]) -> None:
    found = [{(tuple(link.source), tuple(link.target)): link for link in one.links} for one in alignments]
    sure = [
        [key for key, link in one.items() if link.is_pair and link.confidence >= DOUBTFUL_BELOW]
        for one in found
    ]
    print(
        "{}: precision {:.3f}, recall {:.3f}, F1 {:.3f};".format(name, *strict_scores(truths, found)),
        "pairs that are not doubtful: precision {:.3f}, recall {:.3f};".format(*strict_scores(truths, sure)),
        f"{sum(not one.related for one in alignments)} of {len(truths)} taken for unrelated",
        flush=True,
    )


def ntrex_rows(data: Path, languages: tuple[str, str]) -> list[list[tuple[list[str], list[str]]]]:
    draw = random.Random(SEED)
    return [damaged(rows, draw) for rows in documents(data, "testsets/ntrex128", *languages)]


def on_text_berg(data: Path) -> None:
    truths = text_berg(data, "test")
    for method in Method:
        report(f"Text+Berg test, {method}", truths, each_alone(truths, method))


def on_ntrex(data: Path) -> None:
    for languages, methods in NTREX_METHODS.items():
        rows = ntrex_rows(data, languages)
        truths, whole = list(map(known, rows)), [known(chain(*rows))]
        joined = [known(chain(*rows[at : at + JOINED])) for at in range(0, len(rows), JOINED)]
        # The target lacks a fifth of the documents, from the middle.
        gap = [[(own, other * (not 50 <= at < 75)) for own, other in one] for at, one in enumerate(rows)]
        cut = [known(filter(any, chain(*gap)))]
        for method in methods:
            name = f"NTREX {'-'.join(languages)}, {method}"
            report(f"{name}, each alone", truths, each_alone(truths, method))
            report(f"{name}, as folders", truths, aligned(truths, method))
            report(f"{name}, as texts of {JOINED} articles", joined, each_alone(joined, method))
            report(f"{name}, as one text", whole, aligned(whole, method))
            report(f"{name}, with a chapter missing", cut, aligned(cut, method))


def unrelated(data: Path) -> None:
    for languages, methods in NTREX_METHODS.items():
        truths = list(map(known, ntrex_rows(data, languages)))
        strangers = [Known(one.source, truths[at - 7].target, []) for at, one in enumerate(truths)]
        for method in methods:
            caught = sum(not one.related for one in each_alone(strangers, method))
            print(
                f"Unrelated {'-'.join(languages)}, {method}: {caught} of {len(strangers)} caught", flush=True
            )


def seconds(truth: Known, method: Method) -> float:
    keys_of.cache_clear()
    start = time.process_time()
    aligned([truth], method)
    return time.process_time() - start


def peak_bytes(truth: Known, method: Method) -> int:
    keys_of.cache_clear()
    tracemalloc.start()
    aligned([truth], method)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def growth(data: Path) -> None:
    """Without the encoder's own time, which is the same for every sentence of a length."""
    rows = list(chain(*ntrex_rows(data, ("tr", "en"))))
    tenth, whole = known(rows[: len(rows) // 10]), known(rows)
    encoder()(whole.source + whole.target)
    letters = [sum(map(len, truth.source + truth.target)) for truth in (tenth, whole)]
    for method in Method.LEXICAL, Method.EMBEDDING, Method.COMBINED:
        times, peaks = ([measure(one, method) for one in (tenth, whole)] for measure in (seconds, peak_bytes))
        print(
            f"{method}: {letters[1] / letters[0]:.1f} times the letters take {times[1] / times[0]:.1f} "
            f"times the time and {peaks[1] / peaks[0]:.1f} times the memory ({peaks[1] / 1e6:.0f} MB)",
            flush=True,
        )


def speed(data: Path) -> None:
    (rows,) = documents(data, "testsets/tr-en.newstest2017")
    truth = known(damaged(rows, random.Random(SEED)))
    taken = min(seconds(truth, Method.LEXICAL) for _ in range(3))
    print(
        f"lexical: {len(truth.source + truth.target) / taken:,.0f} sentences a second, "
        f"{len(truth.source) / taken:,.0f} of them in the source"
    )


def main() -> None:
    parts = {
        "text-berg": on_text_berg,
        "ntrex": on_ntrex,
        "unrelated": unrelated,
        "growth": growth,
        "speed": speed,
    }
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    for name in options.only:
        parts[name](options.data)


if __name__ == "__main__":
    main()
