"""Terms, numbers, placeholders and runaway output: the pipeline beside the model alone, and its cost."""

import json
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sacrebleu import corpus_bleu

from benchmarks.data import arguments, read_rows
from lang.codes import Pair
from lang.facts import numbers
from lang.numbers import counterparts, find_numbers
from lang.proportion import is_too_long, is_too_short, repetition
from lang.terms import uses_term
from nmt.engine.search import SearchSettings
from server.models import COMMAND_BATCH_SCALE, Models
from server.settings import Settings
from server.system import System
from server.usecases.translation.suggest import Offer, Recalled, SegmentRequest, suggest
from tmx.segment import Segment

EN_DE = Pair("en", "de")
_TURN = 100
"""Segments that one side translates before the other, so that both meet the same machine."""
_PRINTF = re.compile(r"%(?:\d+\$)?[-+#0]*[\d*]*(?:\.[\d*]+)?[hlz]*[a-zA-Z%]")


class Case(NamedTuple):
    source: str
    reference: str
    terms: tuple[tuple[str, str], ...] = ()


Measure = Callable[[Case, str], Sequence[bool]]
"""Whether a translation has each of the things that are counted."""


def plain_offers(system: System, requests: Iterable[SegmentRequest]) -> list[Offer]:
    asked = list(requests)
    return suggest(system, asked, [Recalled()] * len(asked))


def cases_of(rows: Sequence[dict[str, str]]) -> list[Case]:
    return [Case(row["source"], row["target"]) for row in rows]


def term_cases(data: Path) -> list[Case]:
    """Each sentence once, with all its terms. The search was tuned on every third line."""
    found: dict[tuple[str, str], dict[str, str]] = {}
    for row in read_rows(data, "terminology/en-de.newstest2017-terms"):
        if int(row["line"]) % 3:
            found.setdefault((row["source"], row["target"]), {}).update(json.loads(row["terms"]))
    return [Case(*texts, tuple(terms.items())) for texts, terms in found.items()]


def each_kept(wanted: Counter[str], found: Counter[str]) -> list[bool]:
    return [True] * (wanted & found).total() + [False] * (wanted - found).total()


def placeholders_kept(case: Case, text: str) -> list[bool]:
    """A segment with a placeholder too many, or out of order, keeps none."""
    wanted = _PRINTF.findall(case.source)
    return [_PRINTF.findall(text) == wanted] * len(wanted)


def runs_away(case: Case, text: str) -> bool:
    return any(test(case.source, text) for test in (repetition, is_too_long, is_too_short))


def parts(data: Path) -> dict[str, tuple[list[Case], dict[str, Measure]]]:
    """News after line 2,000 and messages after line 1,500 were used in development."""
    news = cases_of(read_rows(data, "testsets/en-de.newstest2014")[:2000])
    messages = cases_of(read_rows(data, "streams/en-de.postgres-messages")[:1500])
    return {
        "terms": (
            term_cases(data),
            {
                "used in any form": lambda case, text: [uses_term(text, t, "de") for _, t in case.terms],
                "letter for letter": lambda case, text: [t.lower() in text.lower() for _, t in case.terms],
            },
        ),
        "numbers": (
            [case for case in news if numbers(case.source)],
            {
                "kept": lambda case, text: list(
                    map(bool, counterparts(find_numbers(case.source, EN_DE), text))
                ),
                "with the same digits": lambda case, text: each_kept(numbers(case.source), numbers(text)),
            },
        ),
        "placeholders": ([case for case in messages if "%" in case.source], {"kept": placeholders_kept}),
        "news": (news[::4], {"in proportion": lambda case, text: [not runs_away(case, text)]}),
        "loops": (
            [Case(case.reference, case.source) for case in news[::10]],
            {"in proportion": lambda case, text: [not runs_away(case, text)]},
        ),
    }


def compare(system: System, cases: Sequence[Case], measures: dict[str, Measure]) -> None:
    def whole(turn: Sequence[Case]) -> list[str]:
        requests = (SegmentRequest(Segment.of([case.source]), terms=case.terms) for case in turn)
        return [offer.suggestion.target.text for offer in plain_offers(system, requests)]

    sides = {"model alone": lambda turn: system.engine.unaided([c.source for c in turn]), "pipeline": whole}
    texts: dict[str, list[str]] = {side: [] for side in sides}
    seconds = dict.fromkeys(sides, 0.0)
    whole(cases[:1])
    for start in range(0, len(cases), _TURN):
        for side, translate in sides.items():
            began = time.process_time()
            texts[side] += translate(cases[start : start + _TURN])
            seconds[side] += time.process_time() - began
    for side, found in texts.items():
        bleu = corpus_bleu(found, [[case.reference for case in cases]]).score
        print(f"    {side}: BLEU {bleu:.2f}, {1000 * seconds[side] / len(cases):.1f} ms of CPU a segment")
        for name, measure in measures.items():
            kept = [one for case, text in zip(cases, found, strict=True) for one in measure(case, text)]
            print(f"        {name}: {sum(kept)} of {len(kept)}, {100 * sum(kept) / len(kept):.1f}%")
    print(f"    cost: {100 * (seconds['pipeline'] / seconds['model alone'] - 1):+.1f}%", flush=True)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=["terms", "numbers", "placeholders", "news", "loops"])
    parser.add_argument("--every", type=int, default=1, help="translate only every so many segments")
    options, search = parser.parse_args(), SearchSettings(batch_scale=COMMAND_BATCH_SCALE)
    for name, (cases, measures) in parts(options.data).items():
        if name in (options.parts or [name]):
            # t5-small seldom loops. The weaker flan-t5-small does, from German to English.
            model, pair = (
                ("google/flan-t5-small", Pair("de", "en"))
                if name == "loops"
                else ("google-t5/t5-small", EN_DE)
            )
            print(f"{name}, {len(cases[:: options.every])} segments, {model}")
            with closing(Models(Settings.from_environment(), model, search=search)) as models:
                compare(System(models, pair), cases[:: options.every], measures)


if __name__ == "__main__":
    main()
