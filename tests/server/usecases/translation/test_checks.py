import pytest

from lang.codes import Pair
from lang.terms import Term, TermFinder
from server.usecases.translation.checks import warnings_about

TR_EN = Pair("tr", "en")
GLOSSARY = TermFinder(
    [
        Term("çeşitleme", "triangulation"),
        Term("ölçek", "rating scale"),
        Term("ölçek", "scale", deprecated=True),
        Term("tip 2 diyabet", "type II diabetes"),
    ],
    TR_EN,
)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("1.250 kişinin %12,5'i", "12.5% of 1,250 people", []),
        ("1.250 kişinin %12,5'i", "12% of 1,250 people", ["The number 12,5 is missing."]),
        ("%12,5'i", "12.5 of them", ["The number 12,5 is no longer a percentage."]),
        ("%12,5'i", "12.5 per cent of them", []),
        ("Doz 5 mg idi", "The dose was 5 1 mg", ["The number 1 is not in the source."]),
        ("İki doz", "2 doses", []),
        ("Veri çeşitlemesi", "Data triangulations", []),
        ("Veri çeşitlemesi", "Data variation", ["The term 'triangulation' is missing."]),
        ("Ölçeğin puanı", "The rating scale's score", []),
        ("Ölçek ve ölçek", "Rating scale and scale", ["The term 'scale' is deprecated."]),
        ("tip 2 diyabet", "type II diabetes", []),
        ("%s ve %d", "%2$d and %1$s", []),
        ("%s ve %d", "%d and %s", ["The placeholders are in another order."]),
        (
            "{ad} ve %s",
            "{name} and %s %s",
            ["The placeholder {ad} is missing.", "The placeholder %s is repeated."],
        ),
        ("bkz. www.a.org", "see the site", ["The address www.a.org is missing."]),
        ("Özet", "Summary Summary", ["The translation repeats 'Summary'."]),
        ("Yavaş yavaş", "Slowly, slowly", []),
        (
            "Özet",
            "A summary of what the committee has found",
            ["The translation is much longer than its source."],
        ),
        (
            "Veriler toplandı. Sonra hepsi incelendi.",
            "The data were collected.",
            ["The translation is much shorter than its source; something may be left out."],
        ),
        (
            "Fark yoktur (Kaya vd.).",
            "There is no difference.",
            ["Brackets differ from the source's. Missing '(', ')'."],
        ),
    ],
)
def test_warnings(source, target, expected):
    assert warnings_about(source, target, TR_EN, GLOSSARY.find(source)) == expected
