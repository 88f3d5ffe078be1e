"""The scores of `benchmarks.paper`, as Markdown."""

import math
from collections.abc import Iterable, Mapping, Sequence

from sacrebleu.metrics import BLEU
from sacrebleu.metrics.base import Metric
from sacrebleu.significance import PairedTest

from nmt.metrics.corpus import score_corpus
from nmt.metrics.meteor import Meteor
from nmt.metrics.significance import Comparison, paired_bootstrap

ARCHITECTURES = {
    "transformer": "small",
    "transformer-big": "small-big",
    "lstm": "small-lstm",
    "conv": "small-conv",
}
"""Each with its preset."""
TURKISH, NO_GATE, FFN, FAN = "turkish", "no-gate", "ffn", "fan"
CONTROL = "no-gate-same-steps"
"""The language model takes most of a fused model's time, so equal minutes are far from equal steps."""
_CONTRASTS = [
    *((name, "transformer") for name in list(ARCHITECTURES)[1:]),
    (NO_GATE, TURKISH),
    *((gate, plain) for plain in (NO_GATE, CONTROL) for gate in (FFN, FAN)),
    (FAN, FFN),
]


class _Scored:
    def __init__(self, outputs: Mapping[str, list], references: Sequence[str]) -> None:
        self.texts, self.losses, self.tokens = outputs["texts"], outputs["losses"], outputs["tokens"]
        scored = score_corpus(self.texts, references, Meteor("en", None))
        self.edits, self.words = zip(
            *((t.edits, t.reference_length) for t, _ in scored.segments), strict=True
        )
        perplexity = math.exp(sum(self.losses) / sum(self.tokens))
        self.scores = [*(scored.scores[name] for name in ("bleu", "meteor", "ter")), perplexity]

    def against(self, old: "_Scored", references: Sequence[str]) -> list[str]:
        """Each score's change, with the two-sided p of a paired bootstrap where there is one."""
        bleu = sacrebleu_p(BLEU(), old.texts, self.texts, references)
        ter, loss = (
            two_sided(found)
            for found in (
                paired_bootstrap(old.edits, self.edits, self.words),
                paired_bootstrap(old.losses, self.losses, self.tokens),
            )
        )
        return [
            f"{new - before:+.2f}" + ("" if p is None else f" (p {p:.3f})")
            for new, before, p in zip(self.scores, old.scores, (bleu, None, ter, loss), strict=True)
        ]


def sacrebleu_p(metric: Metric, old: Sequence[str], new: Sequence[str], references: Sequence[str]) -> float:
    _, results = PairedTest([("old", old), ("new", new)], {"metric": metric}, [references], "bs")()
    before, after = next(found for name, found in results.items() if name != "System")
    # sacrebleu takes no difference at all for a significant one.
    return 1.0 if before.score == after.score else after.p_value


def two_sided(found: Comparison) -> float:
    return min(1.0, 2 * min(found.chance_not_lower, found.chance_not_higher))


def print_tables(results: Mapping[str, dict], references: Mapping[str, Sequence[str]]) -> None:
    order = [name for name in (*ARCHITECTURES, TURKISH, NO_GATE, CONTROL, FFN, FAN) if name in results]
    scores = ["BLEU", "METEOR", "TER", "Perplexity"]
    contrasts = [(new, old) for new, old in _CONTRASTS if old in results]
    print_table(
        ["System", "Parameters", "Minutes", "Steps", "Step kept"],
        ([name, *_training(results[name]["record"])] for name in order),
    )
    for test, targets in references.items():
        scored = {name: _Scored(results[name]["tests"][test], targets) for name in order}
        title = f"{test}, {len(targets)} sentences"
        print_table([title, *scores], ([name, *(f"{s:.2f}" for s in scored[name].scores)] for name in order))
        print_table(
            ["Difference", *scores],
            ([f"{new} against {old}", *scored[new].against(scored[old], targets)] for new, old in contrasts),
        )
    print(f"The paper's gain from fusion is +2 BLEU: see {FAN} against {NO_GATE}.")


def _training(record: Mapping) -> list[str]:
    last = record["checks"][-1]
    return [
        f"{record['parameters']:,}",
        f"{last['seconds'] / 60:.1f}",
        str(last["step"]),
        str(record["best_step"]),
    ]


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (header, ["---"] + ["---:"] * (len(header) - 1), *rows):
        print(f"| {' | '.join(row)} |")
    print()
