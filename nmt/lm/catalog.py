"""Which language model reads a language by default."""

_SCIBERT = "allenai/scibert_scivocab_uncased"
_MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"


def default_language_model(language: str) -> str:
    return _SCIBERT if language.partition("-")[0] == "en" else _MULTILINGUAL_BERT
