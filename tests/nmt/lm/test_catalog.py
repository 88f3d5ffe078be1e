from nmt.lm.catalog import default_language_model


def test_english_gets_scibert_and_other_languages_multilingual_bert():
    assert (
        default_language_model("en")
        == default_language_model("en-Latn")
        == "allenai/scibert_scivocab_uncased"
    )
    assert default_language_model("tr") == "google-bert/bert-base-multilingual-cased"
