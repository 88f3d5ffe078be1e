"""The whole pipeline with the real model."""

import uuid
from contextlib import closing

import pytest

from lang.codes import Pair
from lang.terms import Term, uses_term
from server.models import Models
from server.settings import Settings
from server.system import System
from server.usecases.post_edits import PostEdit, store_post_edits
from server.usecases.translation.suggest import Recalled, SegmentRequest, recall, suggest
from tmx.segment import Segment
from tmx.store.glossaries.terms import add_terms
from tmx.store.memories import DEFAULT, Memory

pytest_plugins = ["tests.databases"]

EN_DE = Pair("en", "de")
MEMORY = Memory(EN_DE, DEFAULT)


@pytest.fixture(scope="module")
def system(model_cache):
    with closing(Models(Settings(model_cache, model_cache, device="cpu"), "google-t5/t5-small")) as models:
        yield System(models, EN_DE)


@pytest.fixture
def plain(system):
    def run(text, **fields):
        (offer,) = suggest(system, [SegmentRequest(Segment.parse(text), **fields)], [Recalled()])
        return str(offer.suggestion.target), offer.warnings

    return run


@pytest.fixture
def remembering(system, sqlite):
    def run(text, edits=(), terms=(), **fields):
        sent = [PostEdit(str(uuid.uuid4()), *edit) for edit in edits]
        store_post_edits(sqlite, EN_DE, None, sent, *EN_DE)
        add_terms(sqlite.store, MEMORY, [(Term(*term), "terms.csv") for term in terms])
        requests = [SegmentRequest(Segment.parse(text), **fields)]
        return suggest(system, requests, recall(sqlite, MEMORY, requests, similar_always=False))[0]

    return run


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("The effect was small (χ² = 4.2; η² ≤ 0.06).", ["χ² = 4,2", "η² ≤ 0,06"]),
        ("The dose was 5 µg/mL in İğdır 😀.", ["5 µg/mL", "İğdır", "😀"]),
        ("Of 1,250 people, 12.5% used SPSS 25.0.", ["1.250", "12,5", "SPSS 25.0"]),
        (
            "Hello {name}, you have %1$d of %s in $x^2$ as in \\cite{a}.",
            ["{name}", "%1$d", "%s", "$x^2$", "\\cite{a}"],
        ),
        (
            "Write to info@example.org or see https://example.org/help?page=2.",
            ["info@example.org", "?page=2"],
        ),
        ("FINDINGS AND DISCUSSION", [" UND DISKUSSION"]),
        ("THE SCHOOLS OF İĞDIR", ["SCHULEN", "İĞDIR"]),
        ("Open the changes to the public.", ["Öffnen", "Änderungen", "Öffentlichkeit"]),
        # The model alone drops or rewords these.
        ("default privileges on new types belonging to role %s in schema %d", ["%s", "%d"]),
        ("Patek spent almost 10 years on the run.", ["10"]),
    ],
)
def test_each_is_kept_exactly_once(plain, source, kept):
    text, warnings = plain(source)
    assert ([text.count(part) for part in kept], warnings) == ([1] * len(kept), []), text


def test_an_hour_may_change_clocks(plain):
    assert plain("The deadline is at 6:00 p.m.") == ("Die Frist ist um 18.00 Uhr.", [])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("We have <b0>opened</b0> the <i1>window</i1>.", "Wir haben das <i1>Fenster</i1> <b0>geöffnet</b0>."),
        ("The <b0>house is <i1>small</i1></b0>.", "Das <b0>Haus ist <i1>klein</i1></b0>."),
        ("The <b0>house </b0><i1>is</i1> small.", "Das <b0>Haus </b0><i1>ist</i1> klein."),
        ("The house</b0> is <i1>small.", "Das Haus</b0> ist <i1>klein."),
        ("We have opened <x0/> today.", "Wir haben heute <x0/> eröffnet."),
        ("The CO<g0>2</g0> is bad.", "Das CO<g0>2</g0> ist schlecht."),
    ],
)
def test_tags(plain, source, expected):
    assert plain(source) == (expected, [])


def test_a_tag_only_in_the_stored_target_comes_back_where_the_format_allows_it(remembering):
    edits = [("The 2nd house.", "Das <i0>zweite</i0> Haus (2).")]
    assert str(remembering(edits[0][0], edits).suggestion.target) == edits[0][1]
    assert str(remembering(edits[0][0], free_tags=False).suggestion.target) == "Das zweite Haus (2)."


@pytest.mark.parametrize(
    ("source", "terms", "expected"),
    [
        ("The house is small.", {"house": "Gebäude"}, "Das Gebäude ist klein."),
        ("The house is small.", {"house": "Wohnung"}, "Die Wohnung ist klein."),
        ("The tools are blunt tools.", {"door": "Tor"}, None),
        ("We saw a small house.", {"small": "winzig"}, "Wir sahen ein winziges Haus."),
        ("We opened the door of the house.", {"house": "Gebäude", "door": "Tor"}, "des Gebäudes"),
        ("The fuel is expensive.", {"fuel": "Öl"}, "Öl ist teuer."),
        ("THE HOUSE IS SMALL", {"house": "Gebäude"}, "DAS GEBÄUDE IST KLEIN"),
        ("The {house} is small.", {"house": "Gebäude"}, None),
    ],
)
def test_terms_are_used_and_the_sentence_agrees_with_them(plain, source, terms, expected):
    text, warnings = plain(source, terms=tuple(terms.items()))
    assert (expected or plain(source)[0]) in text
    assert warnings == []


def test_a_term_follows_a_prefix_but_does_not_overrule_it(plain):
    terms = (("house", "Gebäude"), ("small", "winzig"))
    assert plain("The house is small.", terms=terms, prefix="Das Heim is") == (
        "Das Heim ist winzig.",
        ["The term 'Gebäude' is missing."],
    )


def test_the_glossary_overrules_the_memorys_examples_and_leaves_the_rest_to_them(remembering):
    edits = [("The questionnaire was sent to all teachers.", "Der Erhebungsbogen ging an alle Lehrkräfte.")]
    offer = remembering(
        "The questionnaire was sent to all new teachers.", edits, [("questionnaire", "Testbogen")]
    )
    assert offer.suggestion.target.text == "Der Testbogen ging an alle neuen Lehrkräfte."


def test_a_deprecated_term_is_not_used_even_with_no_other_given(plain, remembering):
    source = "The doctor opened the window."
    assert "Arzt" in plain(source)[0]
    offer = remembering(source, terms=[("doctor", "Arzt", True)])
    assert not uses_term(offer.suggestion.target.text, "Arzt", "de")
    assert "das Fenster" in offer.suggestion.target.text


def test_an_exact_match_with_a_deprecated_term_is_translated_again_in_its_own_words(remembering):
    edit = "The doctor opened the window.", "Der Doktor machte das Fenster auf."
    offer = remembering(edit[0], [edit], [("doctor", "Arzt"), ("doctor", "Doktor", True)])
    assert (offer.suggestion.origin, offer.suggestion.target.text) == (
        "mt",
        "Der Arzt machte das Fenster auf.",
    )
    assert offer.warnings == ["The memory's translation was not used: 'Doktor' is deprecated."]


def test_an_exact_match_is_checked_too(remembering):
    edit = "The house has 12 rooms.", "Das Haus hat 21 Zimmer."
    offer = remembering(edit[0], [edit], [("house", "Gebäude")])
    assert offer.suggestion.origin == "memory"
    assert offer.warnings == ["The number 12 is missing.", "The term 'Gebäude' is missing."]
