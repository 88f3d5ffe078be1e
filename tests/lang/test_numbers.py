import pytest

from lang.codes import Pair
from lang.numbers import counterparts, find_numbers, localising
from lang.rewriting import Rewritten


def localised(source, translation, pair):
    pair = Pair.parse(pair)
    edits = localising(find_numbers(source, pair), translation, pair.target)
    return Rewritten.of(translation).edited(edits).text


@pytest.mark.parametrize(
    ("pair", "source", "expected"),
    [
        ("tr-en", "1.250 kişinin %12,5'i SPSS 25.0", "1,250 kişinin 12.5%'i SPSS 25.0"),
        ("tr-en", "1.250.000,75 TL ve 0,001", "1,250,000.75 TL ve 0.001"),
        ("tr-en", "%10-20 ve % 4,5±1,2", "10-20% ve 4.5±1.2%"),
        ("tr-en", "oran 1,250 idi", "oran 1.250 idi"),
        ("tr-en", "n=1.250", "n=1,250"),
        ("en-tr", "12.5% of 1,250", "%12,5 of 1.250"),
        ("en-de", "the mean was 3.5 and EUR 2.5 million", "the mean was 3,5 and EUR 2,5 million"),
        ("en-fr", "1,250.5 m", "1\u202f250,5 m"),
    ],
)
def test_quantities_are_written_by_the_targets_rules(pair, source, expected):
    assert localised(source, source, pair) == expected


@pytest.mark.parametrize(
    ("pair", "source"),
    [
        ("tr-en", "p<0.001 ve t=2.345"),
        ("tr-en", "ortalama 5.25 ve 1.372 idi"),
        ("tr-en", "bilinmektedir [3,4] ve (1,2,5)"),
        ("tr-en", "Tablo 1,2 ve 12.05.2019 saat 10.30"),
        ("en-de", "see sections 4.3 and 4.4 of ODF 1.0/1.1"),
        ("en-de", "2.1 Methods in Python 3.11 at 192.168.1.10"),
        ("en-de", "at 7.30 pm"),
        ("en-de", "call +44 7624 800 100"),
    ],
)
def test_versions_sections_dates_and_lists_are_left_alone(pair, source):
    assert localised(source, source, pair) == source


def test_the_models_own_form_is_corrected_either_way():
    assert localised("SPSS 25.0 and 1,250", "SPSS 25,0 und 1250", "en-de") == "SPSS 25.0 und 1.250"
    assert localised("$5.50 or €12", "5.50 € oder 12 €", "en-de") == "5,50 $ oder 12 €"
    assert localised("%12,5'i", "12,5 of them", "tr-en") == "12.5% of them"
    assert localised("12.5% of them", "12.5 tanesi", "en-tr") == "%12,5 tanesi"
    assert localised("10,000 tonnes", "10 000 Tonnen", "en-de") == "10 000 Tonnen"


@pytest.mark.parametrize(
    ("source", "translation", "missing"),
    [
        ("12 of 125", "125 von 21", ["12"]),
        ("5 and 5", "nur 5", ["5"]),
        ("the rate was 12.5", "12 und 5", ["12,5"]),
        ("the rate was 12.5", "125", ["12,5"]),
        ("25 cases", "25.000 Fälle", ["25"]),
        ("table 2", "Tabelle 2.2", ["2"]),
        ("at 10 sharp", "um 10.00 Uhr", []),
        ("at 10:30", "um 10.30 Uhr", []),
        ("at 6:00 p.m.", "um 18 Uhr", []),
        ("at 6:00 a.m.", "um 18 Uhr", ["6:00"]),
        ("on 03.05.2019", "am 3. Mai 2019", []),
        ("in 2013 100 came", "100 kamen 2013", []),
    ],
)
def test_which_numbers_are_missing(source, translation, missing):
    numbers = find_numbers(source, Pair("en", "de"))
    places = counterparts(numbers, translation)
    assert [number.text for number, place in zip(numbers, places, strict=True) if not place] == missing
