import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lang.stems import stems


@pytest.mark.parametrize(
    "forms",
    [
        "ölçek Ölçeğin ÖLÇEKLERDE ölçeği",
        "ağ ağları ağın ağda AĞINDAKİ",
        "veri verileri verinin veriye",
        "kalp kalbi kalpler",
        "renk rengi",
        "IŞIK ışığı Işıklar",
        "su suyu sular",
        "alan alanı alanın",
        "cell cells",
        "table tables",
        "class classes",
    ],
)
def test_the_forms_of_a_word_meet(forms):
    assert len(set(stems(forms))) == 1


@pytest.mark.parametrize("words", ["ağ ağrı ağaç ak", "is issue", "not note", "1234567 1234568"])
def test_other_words_stay_apart(words):
    assert len(set(stems(words))) == len(words.split())


@given(st.text())
def test_each_word_has_one_stem(text):
    assert [bool(stem) for stem in stems(text)] == [True] * len(re.findall(r"\w+", text))
