import pytest

from lang.facts import count_negations, is_number, numbers


@pytest.mark.parametrize(
    ("language", "text", "count"),
    [
        ("en", "It isn’t known and cannot be, not ever.", 3),
        ("en", "Note the notable nothingness.", 0),
        ("de", "Kein Wert wurde nicht gesetzt.", 2),
        ("tr", "Fark anlamlı DEĞİLDİR.", 1),
        ("tr", "Fark bulunmadı, görülmemiştir, saptanmaz, beklenmiyor, bulunmamaktadır.", 5),
        ("tr", "Sonuç anlamsız; ilişki yoktur.", 2),
        ("tr", "Fark bulundu, görülmüştür, saptanır, bekleniyor, bulunmaktadır.", 0),
        ("tr", "Bu çalışmada ve araştırmamızda malzeme incelemesi tamamlandı.", 0),
        ("fi", "ei", 0),
    ],
)
def test_negations(language, text, count):
    assert count_negations(text, language) == count


def test_numbers_in_digits_or_words():
    assert [is_number(word, "tr") for word in ("B12", "KIRK", "üç", "uç")] == [True, True, True, False]


def test_numbers_are_the_same_in_any_locale():
    assert numbers("1.250 kişinin %12,5'i") == numbers("12.5% of 1,250 people") != numbers("12.5% of 1,205")
