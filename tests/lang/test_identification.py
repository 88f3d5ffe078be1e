import pytest

from lang.codes import Pair
from lang.identification import in_wrong_language

TURKISH = "Hastaların çoğunda ameliyattan sonra belirgin bir iyileşme görüldü."
ENGLISH = "Most of the patients improved markedly after the operation."
GERMAN = "Den meisten Patienten ging es nach der Operation deutlich besser."


@pytest.mark.parametrize(
    ("source", "target"),
    [(ENGLISH, TURKISH), (GERMAN, ENGLISH), (TURKISH, GERMAN), (TURKISH, TURKISH), (ENGLISH.upper(), "Evet")],
)
def test_swapped_foreign_and_untranslated_sides_are_found(source, target):
    assert in_wrong_language(source, target, Pair("tr", "en"))


@pytest.mark.parametrize(
    ("source", "target", "pair"),
    [
        (TURKISH, ENGLISH, "tr-en"),
        (TURKISH.upper(), ENGLISH.upper(), "tr-en"),
        ("Tamam", "OK", "tr-en"),
        ("", "\ud800", "tr-en"),
        (ENGLISH, ENGLISH, "tr-en"),
        (
            "Bkz. Journal of the American College of Cardiology",
            "See Journal of the American College",
            "tr-en",
        ),
        ("git commit --amend --no-edit %s", "git commit --amend --no-edit %s", "en-de"),
        (ENGLISH, "ਓਪਰੇਸ਼ਨ ਤੋਂ ਬਾਅਦ ਬਹੁਤੇ ਮਰੀਜ਼ ਠੀਕ ਹੋ ਗਏ।", "en-pa"),
        (ENGLISH, "آپریشن توں بعد بہتے مریض ٹھیک ہو گئے۔", "en:pa-Arab"),
        (ENGLISH, "Većini pacijenata je nakon operacije bilo znatno bolje.", "en-bs"),
        (ENGLISH, "De fleste pasientene ble klart bedre etter operasjonen.", "en-nb"),
        (ENGLISH, "La mayoría de los pacientes ameyoró dempués de la operación.", "en-ast"),
        (ENGLISH, "The majority got a good deal better following surgery.", "en-US:en-GB"),
    ],
)
def test_good_pairs_pass(source, target, pair):
    assert not in_wrong_language(source, target, Pair.parse(pair))
