import pytest
from hypothesis import given
from hypothesis import strategies as st

from lang.sentences import halves, sentence_spans


@pytest.mark.parametrize(
    ("language", "sentences", "gap"),
    [
        ("tr", ["Veriler toplandı.", "Prof. Dr. Kaya 2. tabloyu inceledi.", "Fark yoktur."], " "),
        ("tr", ["Doç. Dr. Kaya bunu gösterdi (Yılmaz vd., 2019, s. 12).", "Fark yoktur."], "  "),
        (
            "tr",
            ["Bkz. Tablo 2.", "Kaya ve ark. (2019) 2. Dünya Savaşı'nı yazdı.", "E.Ü. Tıp onayladı."],
            "\xa0",
        ),
        ("tr", ["Bu bilinir (Kaya, 2019. Ayrıca bkz. Ek 1).", "Fark yoktur."], " "),
        ("tr", ["Örnekler alındı.", "pH değeri ölçülmüştür.", "χ² testi yapıldı."], " "),
        ("tr", ["Elma, armut vb.", "Bunlar sayıldı."], " "),
        ("en", ["It is $a. B$ in Fig. 3 of Lee et al. (2019).", "No more."], " "),
        ("en", ["Usage:", "Open the file"], "\n"),
        ("en", ["name", "size"], "\t"),
        ("en", ["This line was\n   wrapped by a tool."], ""),
        ("en", ["first paragraph", "second paragraph"], "\n\n"),
    ],
)
def test_sentences(language, sentences, gap):
    text = f" {gap.join(sentences)}\n"
    assert [text[start:end] for start, end in sentence_spans(text, language)] == sentences


@given(st.text("aB .?!\n\t(İ2😀", max_size=60), st.sampled_from(["en", "tr", "pa", "zh-Hant"]))
def test_no_letter_is_lost_or_repeated(text, language):
    kept = "".join(text[start:end] for start, end in sentence_spans(text, language))
    assert "".join(kept.split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one two three; four, five six seven", ["one two three;", "four, five six seven"]),
        ("one two three four", ["one two", "three four"]),
        ("abcdef", ["abc", "def"]),
    ],
)
def test_halves_prefer_the_end_of_a_clause(text, expected):
    assert [text[start:end] for start, end in halves(text, (0, len(text)), "en")] == expected
