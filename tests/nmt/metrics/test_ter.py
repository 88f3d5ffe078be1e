import csv
import gzip
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import TER

from nmt.metrics.shifts import MAX_SHIFTED_TOKENS
from nmt.metrics.ter import QUICK_TOKENS, TerCounts, count_edits, is_quick


def by_sacrebleu(start, final, tercom=False):
    score = TER(case_sensitive=not tercom, normalized=not tercom).sentence_score(start, [final])
    return TerCounts(score.num_edits, int(score.ref_length))


@pytest.mark.parametrize(
    ("start", "final", "edits", "length", "rate"),
    [
        ("The data are sparse.", "The data are sparse.", 0, 5, 0),
        ("The data is sparse.", "The data are sparse.", 1, 5, 20),
        ("the data are sparse.", "The data are sparse.", 1, 5, 20),
        ("in 2020 we measured it", "we measured it in 2020", 1, 5, 20),
        ("It is John's.", "It is  John's.", 0, 5, 0),
        ("c\u0327ay", "\u00e7ay", 0, 1, 0),
        ("one two three", "four", 3, 1, 300),
        ("", "two words", 2, 2, 100),
        ("two words", "", 2, 0, 100),
        ("", "", 0, 0, 0),
    ],
)
def test_counts(start, final, edits, length, rate):
    counts = count_edits(start, final)
    assert (counts.edits, counts.reference_length, counts.rate) == (edits, length, rate)


def test_counts_add_up_instead_of_rates():
    assert (TerCounts(1, 1) + TerCounts(0, 9)).rate == 10


texts = st.lists(st.sampled_from([*"abcdA.,-1\n", " ", " ", " ", "'s", "&amp;"]), max_size=40).map("".join)


@given(texts, texts, st.booleans())
def test_equals_sacrebleu_on_short_texts(start, final, tercom):
    theirs = by_sacrebleu(start, final, tercom)
    tokenize = TER(case_sensitive=not tercom, normalized=not tercom).tokenizer
    unchanged = tokenize(start.rstrip()) == tokenize(final.rstrip())
    assert count_edits(start, final, tercom) == (
        TerCounts(0, theirs.reference_length) if unchanged else theirs
    )


@pytest.mark.parametrize(("length", "edits"), [(MAX_SHIFTED_TOKENS, 1), (MAX_SHIFTED_TOKENS + 1, 2)])
def test_a_very_long_text_is_scored_without_shifts(length, edits):
    final = [f"w{n}" for n in range(length)]
    start = [*final[1:9], final[0], *final[9:]]
    assert count_edits(" ".join(start), " ".join(final)) == TerCounts(edits, length)


@pytest.mark.parametrize("seed", range(12))
def test_equals_sacrebleu_where_its_band_and_its_limit_on_shifts_bite(seed):
    chance = random.Random(seed)
    final = [f"w{chance.randrange(chance.choice([6, 90]))}" for _ in range(chance.randrange(45, 70))]
    cut = chance.randrange(20, 35)
    start = chance.choice([final[cut:] + final[:cut], final[cut:], ["new"] * cut + final[:-cut]])
    pair = " ".join(start), " ".join(final)
    assert count_edits(*pair) == by_sacrebleu(*pair)


@pytest.mark.parametrize("name", ["en-de.mlqe-pe.dev.tsv", "en-de.mlqe-pe.train.tsv.gz"])
def test_tercom_equals_the_published_hter(shared, name):
    opener = gzip.open if name.endswith(".gz") else open
    with opener(shared / "data/postedits" / name, "rt", encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    ours = [min(1, count_edits(row["mt"], row["pe"], tercom=True).rate / 100) for row in rows]
    assert len(rows) >= 1000
    assert ours == pytest.approx([float(row["hter"]) for row in rows], abs=1e-6)


def test_the_length_cap_counts_punctuation_on_either_side():
    assert is_quick("word " * QUICK_TOKENS, "word")
    assert not is_quick("word", "word " * (QUICK_TOKENS + 1))
    assert not is_quick("!" * (QUICK_TOKENS + 1), "word")


def test_importing_does_not_load_sacrebleu():
    code = "import sys, nmt.metrics.ter; sys.exit('sacrebleu' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", code]).returncode == 0
