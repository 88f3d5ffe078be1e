import pytest

from lang.codes import LanguageError, Pair, english_name, language_key


@pytest.mark.parametrize(
    ("tag", "key"),
    [
        ("tr-TR", "tr"),
        ("TR", "tr"),
        ("tur", "tr"),
        ("en_GB", "en"),
        ("ger", "de"),
        ("zh-CN", "zh"),
        ("zh-TW", "zh-Hant"),
        ("sr-Latn-RS", "sr-Latn"),
        ("pan_Guru", "pa"),
        ("pa-PK", "pa-Arab"),
    ],
)
def test_regions_share_a_key_and_scripts_do_not(tag, key):
    assert language_key(tag) == key


@pytest.mark.parametrize("text", ["tr-en", "TR-EN", "tr_TR-en_GB", "tr-TR-en-GB", "TR-TR:EN-GB", "tur-eng"])
def test_a_pair_as_people_type_it(text):
    assert Pair.parse(text) == ("tr", "en")


@pytest.mark.parametrize(
    "text", ["", "tr", "tr-", "tr-tr", "tr-TR:tur_tr", "tr-tr_TR", "tr-en-de", "turkish-english", "xx-en"]
)
def test_what_is_not_a_pair(text):
    with pytest.raises(LanguageError):
        Pair.parse(text)


@pytest.mark.parametrize("text", ["en-US-en-GB", "EN-US:eng-gb", "en_US-en_GB"])
def test_two_regions_of_one_language_are_a_pair(text):
    pair = Pair.parse(text)
    assert pair == Pair.parse(str(pair)) == ("en-US", "en-GB")


def test_english_names():
    assert [english_name(key) for key in ("de", "es", "sr-Latn")] == ["German", "Spanish", "Serbian"]
