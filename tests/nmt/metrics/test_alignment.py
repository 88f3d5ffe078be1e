from hypothesis import given
from hypothesis import strategies as st

from nmt.metrics.alignment import align, count_chunks


def every_alignment(options, word=0, taken=None):
    taken = taken or {}
    if word == len(options):
        yield taken
        return
    yield from every_alignment(options, word + 1, taken)
    for place in options[word] - taken.keys():
        yield from every_alignment(options, word + 1, taken | {place: word})


def same_words(candidate, reference):
    return [frozenset(at for at, other in enumerate(reference) if other == word) for word in candidate]


def quality(alignment):
    return len(alignment), -count_chunks(alignment)


@given(st.text("abc", max_size=7), st.text("abc", max_size=7))
def test_finds_the_largest_alignment_with_the_fewest_chunks(candidate, reference):
    options = same_words(candidate, reference)
    assert quality(align(options)) == max(map(quality, every_alignment(options)))


@given(st.lists(st.frozensets(st.integers(0, 5), max_size=3), max_size=6))
def test_is_largest_also_where_matching_is_not_transitive(options):
    alignment = align(options)
    assert all(place in options[word] for place, word in alignment.items())
    assert len(set(alignment.values())) == len(alignment) == max(map(len, every_alignment(options)))


def test_a_long_run_of_one_word_is_one_chunk():
    assert quality(align(same_words("a" * 80, "a" * 80))) == (80, -1)
