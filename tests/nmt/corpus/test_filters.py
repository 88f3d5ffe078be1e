from dataclasses import replace

import pytest

from lang.codes import Pair
from nmt.corpus.filters import PRESETS, Reason, Rules, fault_of

TURKISH = "Hastalar rastgele iki gruba ayrıldı ve altı ay boyunca izlendi."
ENGLISH = "The patients were randomly divided into two groups and followed for six months."
GERMAN = "Die Patienten wurden zufällig in zwei Gruppen eingeteilt und sechs Monate lang beobachtet."
PAPER = PRESETS["paper"]


@pytest.mark.parametrize(
    ("pair", "source", "target", "reason"),
    [
        ("tr-en", TURKISH, ENGLISH, None),
        ("tr-en", "Son işlemi geri al", "Undo", None),
        ("tr-en", "Ve", "And", None),
        ("tr-en", "Model", "Model", None),
        ("tr-en", "Times New Roman", "Times New Roman", None),
        ("tr-en", "α ve β", "α and β", None),
        ("en-pa", "Open", "ਖੋਲ੍ਹੋ", None),
        ("en-pa", "PDF", "PDF", None),
        ("en-pa", "Download Mozilla Thunderbird", "Mozilla Thunderbird ਲਵੋ", None),
        ("en-pa", "{ $count } tabs", "{ $count } ਟੈਬਾਂ", None),
        (
            "en-ja",
            "The file could not be opened because it is damaged.",
            "ファイルが壊れていて開けません。",
            None,
        ),
        ("en-US:en-GB", "Open the file", "Open the file", None),
        ("tr-en", TURKISH, "", Reason.EMPTY),
        ("tr-en", "12,5", "12.5", Reason.NO_WORDS),
        ("tr-en", TURKISH * 20, ENGLISH * 20, Reason.TOO_LONG),
        ("tr-en", TURKISH, TURKISH, Reason.UNTRANSLATED),
        ("tr-en", "Dosyayı aç.", "dosyayı aç", Reason.UNTRANSLATED),
        ("en-pa", "Show Rulers", "Show Rulers", Reason.UNTRANSLATED),
        ("en-pa", "Open", "खोलें", Reason.WRONG_SCRIPT),
        ("en-pa", "Open", "کھولو", Reason.WRONG_SCRIPT),
        ("en-pa", "Open the door", "Buha kholo", Reason.WRONG_SCRIPT),
        ("tr-en", "Открыть", "Открыть", Reason.WRONG_SCRIPT),
        ("tr-en", TURKISH, GERMAN, Reason.WRONG_LANGUAGE),
        ("tr-en", ENGLISH, TURKISH, Reason.WRONG_LANGUAGE),
        ("tr-en", TURKISH, "The patients", Reason.LENGTH_RATIO),
    ],
)
def test_the_default(pair, source, target, reason):
    assert fault_of(source, target, Pair.parse(pair), Rules()) == reason


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        (20, 170, None),
        (400, 400, None),
        (19, 30, Reason.TOO_SHORT),
        (401, 400, Reason.TOO_LONG),
        (20, 171, Reason.LENGTH_DIFFERENCE),
    ],
)
def test_the_papers_lengths_do_not_count_punctuation(source, target, reason):
    rules = replace(PAPER, checks_language=False)
    assert fault_of(f"“{'a' * source}”", f"{'b' * target}.", Pair("tr", "en"), rules) == reason


@pytest.mark.parametrize(
    ("language", "text", "written"),
    [
        ("tr", "IŞIK, İzmir’de (n=12) beta-bloker!", "ışık izmirde n 12 beta bloker"),
        ("en", "In İzmir, I_2.", "in izmir i 2"),
        ("pa", "ਫ਼ਾਈਲ ਖੋਲ੍ਹੋ।", "ਫ਼ਾਈਲ ਖੋਲ੍ਹੋ"),
    ],
)
def test_the_paper_keeps_only_small_letters_and_digits(language, text, written):
    assert PAPER.written(text, language) == written
    assert Rules().written(text, language) == text
