"""What reaches a Turkish model and what is restored after it. A script plays the model; the rest is real."""

import io
import json
import unicodedata
from types import SimpleNamespace

import pytest
import sentencepiece
from hypothesis import given, settings
from hypothesis import strategies as st

from lang.codes import Pair
from nmt.engine.alignment import AlignmentHeads
from nmt.engine.dialect import Dialect
from nmt.engine.search import Hypothesis
from nmt.engine.translator import Translator
from nmt.engine.vocabulary import Vocabulary
from server.usecases.translation.suggest import Recalled, SegmentRequest, suggest
from tmx.segment import Segment

TR_EN, EN_TR = Pair("tr", "en"), Pair("en", "tr")
ALPHABET = (
    "abcçdefgğhıijklmnoöpqrsştuüvwxyz ABCÇDEFGĞHIİJKLMNOÖPQRSŞTUÜVWXYZ 0123456789 .,;:!?'\"()[]%$/=-±&*"
)


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    """Letters, and one acronym."""
    model, file = io.BytesIO(), tmp_path_factory.mktemp("vocabulary") / "letters.spm"
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([ALPHABET]),
        model_writer=model,
        model_type="char",
        user_defined_symbols=["▁ABD"],
        character_coverage=1,
        minloglevel=2,
    )
    file.write_bytes(model.getvalue())
    splitter = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return Vocabulary(file, splitter.id_to_piece(list(range(len(splitter)))), straight_quotes=True)


def scripted(source_vocabulary, target_vocabulary, text, answers, pair=TR_EN, **fields):
    """Gives the offer, and the sentences that the model read. Without an answer, the model copies."""
    end = target_vocabulary.ids["</s>"]
    dialect = Dialect(pair, source_vocabulary, target_vocabulary, [], 0, end, 512)
    read = []

    def decode(jobs):
        for index, job in enumerate(jobs):
            source = source_vocabulary.spelled(job.task.source[:-1]).strip()
            read.extend([source] * (not job.task.beam))
            ids = target_vocabulary.encode(answers.get(source, source)).ids
            tokens = (*ids[len(job.task.forced) - 1 :], end)
            yield index, Hypothesis(tokens, totals=(0.0,) * len(tokens))

    translator = Translator(dialect, None, AlignmentHeads([], []))
    system = SimpleNamespace(
        pair=pair,
        name="script",
        translate=lambda asked, progress: translator.translate(asked, progress, decode),
    )
    return suggest(system, [SegmentRequest(Segment.parse(text), **fields)], [Recalled()])[0], read


@pytest.fixture(scope="module")
def through(vocabulary):
    def run(text, answers=None, **options):
        offer, read = scripted(vocabulary, vocabulary, text, answers or {}, **options)
        return str(offer.suggestion.target), read, offer.warnings

    return run


@pytest.mark.parametrize(
    ("source", "script", "expected"),
    [
        (
            "Veriler toplandı. Prof. Dr. Kaya 2. tabloyu inceledi. Fark yoktur.",
            {
                "Veriler toplandı.": "Data were collected.",
                "Prof. Dr. Kaya 2. tabloyu inceledi.": "Prof. Dr. Kaya examined table 2.",
                "Fark yoktur.": "There is no difference.",
            },
            "Data were collected. Prof. Dr. Kaya examined table 2. There is no difference.",
        ),
        (
            "Fark yoktur (Yılmaz vd., 2019, s. 12).",
            {"Fark yoktur (Yılmaz vd., 2019, s. 12).": "There is none (Yılmaz et al., 2019, p. 12)."},
            "There is none (Yılmaz et al., 2019, p. 12).",
        ),
        ("Özet", {"Özet": "Abstract"}, "Abstract"),
        (
            "BULGULAR VE TARTIŞMA",
            {"Bulgular ve tartışma": "Findings and discussion"},
            "FINDINGS AND DISCUSSION",
        ),
        ("IŞIK", {"Işık": "Light"}, "LIGHT"),
        ("1. GİRİŞ", {"1. Giriş": "1. Introduction"}, "1. INTRODUCTION"),
        (
            "ABD VE İZMİR'DE SPSS",
            {"ABD ve İzmir'de SPSS": "SPSS in the US and Izmir"},
            "SPSS IN THE US AND IZMIR",
        ),
        (
            "AMAÇ: Işığı ölçtük.",
            {"Amaç: Işığı ölçtük.": "Aim: We measured light."},
            "AIM: We measured light.",
        ),
        ("%s DOSYASI {ad}", {"%s Dosyası X1": "The %s file X1"}, "THE %s FILE {ad}"),
        (
            "Etki küçüktür (χ² = 4,2; η² ≤ 0,06).",
            {"Etki küçüktür (X1 = 4,2; X2 X3 0,06).": "The effect is small (X1 = 4,2; X2 X3 0.06)."},
            "The effect is small (χ² = 4.2; η² ≤ 0.06).",
        ),
        ("Doz 5µg/mL idi 👩‍🔬", {"Doz 5 X1 idi X2": "The dose was 5 X1 X2"}, "The dose was 5µg/mL 👩‍🔬"),
        (
            "1.250 kişinin %12,5'i SPSS 25.0 kullandı",
            {"1.250 kişinin %12,5'i SPSS 25.0 kullandı": "%12,5 of 1.250 people used SPSS 25,0"},
            "12.5% of 1,250 people used SPSS 25.0",
        ),
        (
            "{name}, $x^2$'yi \\cite{a} ile %1$d kez %s yazdı.",
            {"X1, X2'yi X3 ile %1$d kez %s yazdı.": "X1 wrote X2 as %s %1$d times, with X3 ."},
            "{name} wrote $x^2$ as %s %1$d times, with \\cite{a}.",
        ),
        ("2Muñozlu", {"2Munozlu": "the 2Munozlues"}, "the 2Muñozlues"),
        ("a < b ve c<d", {"a X1 b ve c X1 d": "a X1 b and c X1 d"}, "a < b and c<d"),
        ("X1 ile {a} aynı", {"X1 ile Q1 aynı": "Q1 equals X1"}, "{a} equals X1"),
        ("Burada <x0/> hızdır.", {"Burada X1 hızdır.": "Here the rate is X1."}, "Here the rate is <x0/>."),
        (
            "Veriler buradadır. https://ornek.org/a.B?c=1,5",
            {"Veriler buradadır.": "The data are here."},
            "The data are here. https://ornek.org/a.B?c=1,5",
        ),
    ],
)
def test_what_the_model_reads_and_what_comes_back(through, source, script, expected):
    text, read, warnings = through(source, script)
    assert (text, warnings) == (expected, [])
    assert read == list(script)


def test_capitals_come_back_by_turkish_rules(through):
    assert through("INTRODUCTION", {"Introduction": "Giriş ışığı"}, pair=EN_TR)[0] == "GİRİŞ IŞIĞI"


def test_numbers_come_back_by_turkish_rules(through):
    script = {"12.5% of 1,250 people": "1,250 kişinin 12.5%'i"}
    assert through("12.5% of 1,250 people", script, pair=EN_TR)[0] == "1.250 kişinin %12,5'i"


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "-",
        "***",
        "2019",
        "3.2.1",
        "https://ornek.org/a",
        "10.1016/j.x.2019.01.002",
        "%s: {n}",
        "(a)",
    ],
)
def test_nothing_is_invented_where_there_is_nothing_to_translate(through, text):
    assert through(text) == (text, [], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("χ² = 4,2; η² ≤ 0,06", "χ² = 4.2; η² ≤ 0.06"),
        ("<b0>%12,5</b0>", "<b0>12.5%</b0>"),
        ("1.250", "1,250"),
    ],
)
def test_a_copy_has_the_targets_number_format(through, text, expected):
    assert through(text) == (expected, [], [])


@pytest.mark.parametrize(
    "typed",
    [
        "Türkiye’de ölçüm yapıldı.",
        unicodedata.normalize("NFD", "Türkiye'de ölçüm yapıldı."),
        "Türkiye'de\xa0ölçüm\u202fyapıldı.",
        "\ufeffTürkiye'de öl\u200bçüm ya\xadpıldı.\u200b",
    ],
)
def test_typography_does_not_change_the_translation(through, typed):
    script = {"Türkiye'de ölçüm yapıldı.": "It was measured in Turkey."}
    assert through(f" {typed}\xa0", script) == (" It was measured in Turkey.\xa0", list(script), [])


def test_a_percent_sign_is_a_placeholder_only_in_a_program(through):
    script = {"%1 dosyası": "the file %1"}
    assert through("%1 dosyası", script)[0] == "the file 1%"
    assert through("%1 dosyası", script, from_program=True)[0] == "the file %1"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("X1 has rows.", "{ad} has rows %s %d."),
        ("X1 has %d rows of %s.", "{ad} has rows of %s %d."),
        ("X1 and X1 have %s %d %d rows.", "{ad} and have %s %d rows."),
    ],
)
def test_placeholders_are_put_back_if_even_the_second_search_fails(through, answer, expected):
    text, _, warnings = through("{ad} %s ile %d satır.", {"X1 %s ile %d satır.": answer})
    assert (text, warnings) == (expected, ["A placeholder or symbol was put back; check its place."])


def test_an_examples_stand_in_or_placeholder_never_reaches_the_user(through):
    assert through("Dosyayı açın.", {"Dosyayı açın.": "Open the file %s at X1."})[0] == "Open the file at."
    assert through("Işın 😀", {"Işın X1": "An X-ray X1 X X."})[0] == "An X-ray 😀."


def test_a_placeholder_is_put_back_after_a_prefix_that_the_model_takes_for_complete(through):
    assert through("Merhaba {ad}", {"Merhaba X1": "Hello"}, prefix="Hello ")[0] == "Hello {ad}"


def test_what_stays_wrong_is_warned_about(through):
    source = "Ölçeğin geçerliği üç ayrı okulda toplam 240 öğrenciyle yeniden sınandı."
    _, _, warnings = through(source, {source: "It was tested."}, terms=(("ölçek", "scale"),))
    assert warnings == [
        "The number 240 is missing.",
        "The term 'scale' is missing.",
        "The translation is much shorter than its source; something may be left out.",
    ]


def test_a_sentence_that_is_half_left_out_is_translated_by_clauses(through):
    first, second = "Öğrenciler iki ayrı gruba ayrıldı,", "her gruba 12 hafta boyunca eğitim verildi."
    script = {
        f"{first} {second}": "They were divided.",
        first: "The students were divided in two.",
        second: "each group was trained for 12 weeks.",
    }
    text, _, warnings = through(f"{first} {second}", script)
    assert (text, warnings) == ("The students were divided in two, each group was trained for 12 weeks.", [])


@pytest.mark.parametrize(
    ("source", "answer", "prefix", "expected"),
    [
        ("IŞIK HIZI", "Speed of light", "SPEED OF L", "SPEED OF LIGHT"),
        ("{ad} geldi", "Welcome X1 again", "Welcome {a", "Welcome {ad} again"),
        ("<x0/> hızdır", "X1 is the rate", "<x0/> is", "<x0/> is the rate"),
    ],
)
def test_a_prefix_is_prepared_like_its_source(through, source, answer, prefix, expected):
    _, (read,), _ = through(source)
    assert through(source, {read: answer}, prefix=prefix)[0] == expected


PIECES = [
    "ev",
    "Işık",
    "SU",
    " ",
    " ",
    ". ",
    "%s",
    "{a}",
    "χ²",
    "😀",
    "12",
    "<b0>",
    "</b0>",
    "<x1/>",
    "\u200b",
    "é",
    "\n",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_model_that_copies_gives_the_source_back(through, text):
    def kept(written):
        segment = Segment.parse(written)
        return "".join(segment.text.replace("\u200b", "").split()), sorted(map(str, segment.tags))

    assert kept(through(text)[0]) == kept(text)


def test_with_a_real_opus_vocabulary(shared):
    folder = shared / "marian" / "tc-big-fr-en"
    ids = json.loads((folder / "vocab.json").read_bytes())
    sides = [
        Vocabulary(folder / f"{side}.spm", sorted(ids, key=ids.get), True) for side in ("source", "target")
    ]
    text = "L’effet de 5 µg/mL (χ² = 4,2) à İğdır 😀 selon \\cite{a}."
    offer, (read,) = scripted(*sides, text, {}, Pair("fr", "en"))
    assert not set("’µ²😀\\") & set(read)
    assert str(offer.suggestion.target) == text.replace("’", "'").replace("4,2", "4.2")
