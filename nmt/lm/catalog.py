"""Which language model reads a language by default."""

_SCIBERT = "allenai/scibert_scivocab_uncased"
_BERT = "google-bert/bert-base-uncased"
_MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"


def default_language_model(language: str) -> str:
    return _SCIBERT if language.partition("-")[0] == "en" else _MULTILINGUAL_BERT


def general_language_model(language: str) -> str:
    """For text of any field. SciBERT's vocabulary lacks many everyday words."""
    return _BERT if language.partition("-")[0] == "en" else _MULTILINGUAL_BERT


def chosen_language_model(setting: str | None, language: str) -> str | None:
    """`setting` is a name, a folder, `auto` or `none`."""
    if setting is None or setting.lower() == "none":
        return None
    return default_language_model(language) if setting.lower() == "auto" else setting
