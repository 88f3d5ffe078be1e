"""The methods of aligning, and the encoder that all but one need."""

from enum import StrEnum

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENCODER_LANGUAGES = (
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my "
    "nb nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)


class Method(StrEnum):
    COMBINED = "combined"
    LEXICAL = "lexical"
    EMBEDDING = "embedding"
    AGREE = "agree"


def encoder_knows(language: str) -> bool:
    return language.partition("-")[0] in _ENCODER_LANGUAGES.split()
