"""Fits the aligner's weights from a plain start, and writes nmt/alignment/weights.py.

python -m benchmarks.alignment.fit ../shared

It also prints the scores on the dev article, with each quarter left out of the fit that aligns it.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import nmt.alignment.weights
from benchmarks.alignment.data import known, remembering_encoder, strict_scores
from benchmarks.alignment.field import Course, Lesson
from benchmarks.alignment.lessons import Material, dev_quarters, lessons
from benchmarks.data import arguments
from nmt.alignment.catalog import Method
from nmt.alignment.methods import Aligner, Encode
from nmt.alignment.side import Text

_USUAL = {"alone": -2.0, "gap": -7.0, "leaning": 1.0, "leaning alone": 1.0}
"""What the weights are drawn towards, where that is not 0. A gap should pay only if it is long."""
_START = _USUAL | {"1-1": 2.0, "length error": -1.0, "dictionary found": 0.5, "tokens found": 0.3}
_SET_BY_HAND = {"spans paragraphs": -1.0}
"""None of the texts marks its paragraphs."""
_PULL, _ROUNDS = 2.0, 3
_FIRST_PASS_EVERY = 4


def prepared(materials: Sequence[Material], aligner: Aligner) -> Iterator[tuple[Material, Lesson]]:
    """One set of weights serves every pass, so it is shown some first passes too."""
    for number, material in enumerate(materials):
        aligning = aligner.begin([(Text(truth.source), Text(truth.target)) for truth in material.truths])
        if number % _FIRST_PASS_EVERY == 1:
            yield material, Lesson(aligning, material.truths, material.count / 2)
        aligning.learn()
        yield material, Lesson(aligning, material.truths, material.count)


def fitted(data: Path, method: Method, encode: Encode | None = None) -> dict[str, float]:
    """In rounds, since the weights decide what dictionary is learned and which moves are worth weighing."""
    materials, weights = list(lessons(data, with_encoder=bool(encode))), _START
    for _ in range(_ROUNDS):
        course = list(prepared(materials, Aligner(method, encode, weights=weights)))
        weights = Course([lesson for _, lesson in course]).fit(weights, _USUAL, _PULL)
    truths, answers = list(map(known, dev_quarters(data))), []
    for quarter, truth in enumerate(truths):
        rest = Course([lesson for material, lesson in course if material.quarter != quarter])
        aligner = Aligner(method, encode, weights=rest.fit(weights, _USUAL, _PULL))
        (found,) = aligner([(Text(truth.source), Text(truth.target))])
        answers.append([(tuple(link.source), tuple(link.target)) for link in found.links])
    scores = "precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*strict_scores(truths, answers))
    print(f"Text+Berg dev, cross-validated, {method}: {scores}", flush=True)
    return weights | _SET_BY_HAND


def main() -> None:
    data = arguments(__doc__).parse_args().data
    tables = {
        "LEXICAL": fitted(data, Method.LEXICAL),
        "COMBINED": fitted(data, Method.COMBINED, remembering_encoder()),
    }
    written = "".join(
        f"\n{name} = {json.dumps(table, indent=4)[:-2]},\n}}\n" for name, table in tables.items()
    )
    heading = '"""What each feature of a link counts for. Written by benchmarks/alignment/fit.py."""\n'
    Path(nmt.alignment.weights.__file__).write_text(heading + written)


if __name__ == "__main__":
    main()
