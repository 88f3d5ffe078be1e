from lang.rewriting import Rewritten
from lang.typography import plain


def test_places_are_followed_through_several_edits():
    changed = Rewritten.of("one two three").edited([((0, 3), "1")]).edited([((2, 5), "zwei"), ((6, 6), "+")])
    assert changed.text == "1 zwei +three"
    assert [changed.origin(span) for span in [(0, 1), (2, 6), (8, 13)]] == [(0, 3), (4, 7), (8, 13)]
    assert [changed.place(span) for span in [(0, 3), (5, 6), (9, 13)]] == [(0, 1), (2, 6), (9, 13)]


def test_of_two_edits_that_overlap_the_earlier_is_made():
    assert Rewritten.of("abcd").edited([((1, 3), "X"), ((0, 2), "Y")]).text == "Ycd"


def test_the_plain_form_keeps_quotations_and_joined_emoji():
    typed = "\ufeffs\u0327u\u200b ﬁl’in\xa0‘a’ boys’ 👩\u200d🔬"
    found = plain(typed)
    assert found.text == "şu fil'in ‘a’ boys' 👩\u200d🔬"
    assert typed[slice(*found.origin((3, 6)))] == "ﬁl"
