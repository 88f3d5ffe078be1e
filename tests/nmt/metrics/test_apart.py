import psutil

from nmt.metrics.apart import count_edits_apart
from nmt.metrics.ter import count_edits

WORDS = [f"sözcük{number}" for number in range(200)]
PAIRS = [(" ".join(WORDS[shift:] + WORDS[:shift]), "İlk\n" + " ".join(WORDS)) for shift in (0, 5, 70)]


def test_another_process_counts_the_same():
    assert list(count_edits_apart(PAIRS)) == [count_edits(*pair) for pair in PAIRS]


def test_it_ends_when_no_more_is_asked_for():
    before = set(psutil.Process().children())
    counts = count_edits_apart(PAIRS * 1000)
    next(counts)
    [child] = set(psutil.Process().children()) - before
    counts.close()
    assert not child.is_running()
