"""Telling a working model from a broken one by sentences whose translations are known."""

from nmt.engine.translator import Translator

_SENTENCES = {
    "en": [
        "I have two children.",
        "This book is very good.",
        "The doctor will come to the hospital tomorrow.",
    ],
    "tr": ["İki çocuğum var.", "Bu kitap çok iyi.", "Doktor yarın hastaneye gelecek."],
    "de": [
        "Ich habe zwei Kinder.",
        "Dieses Buch ist sehr gut.",
        "Der Arzt wird morgen ins Krankenhaus kommen.",
    ],
    "fr": ["J'ai deux enfants.", "Ce livre est très bon.", "Le médecin viendra à l'hôpital demain."],
    "es": ["Tengo dos hijos.", "Este libro es muy bueno.", "El médico vendrá al hospital mañana."],
    "it": ["Ho due figli.", "Questo libro è molto buono.", "Il medico verrà in ospedale domani."],
    "pt": ["Eu tenho dois filhos.", "Este livro é muito bom.", "O médico virá ao hospital amanhã."],
    "nl": ["Ik heb twee kinderen.", "Dit boek is erg goed.", "De dokter komt morgen naar het ziekenhuis."],
    "ro": ["Am doi copii.", "Această carte este foarte bună.", "Medicul va veni mâine la spital."],
    "ru": ["У меня двое детей.", "Эта книга очень хорошая.", "Врач завтра придёт в больницу."],
    "pa": ["ਮੇਰੇ ਦੋ ਬੱਚੇ ਹਨ।", "ਇਹ ਕਿਤਾਬ ਬਹੁਤ ਵਧੀਆ ਹੈ।", "ਡਾਕਟਰ ਕੱਲ੍ਹ ਹਸਪਤਾਲ ਆਵੇਗਾ।"],
}
_NUMBER, _LONGEST_COPY = "1923", 30
_LOWEST_CHRF = 30
TRAIN_MORE = "train it longer, or on more everyday sentences; `tashih train --model` goes on from it"


def can_check(language: str) -> bool:
    return language in _SENTENCES


def known_sentences(language: str) -> list[str]:
    return _SENTENCES.get(language, [_NUMBER])


def garbled_example(translator: Translator) -> tuple[str, str] | None:
    """A source and the nonsense made of it, or None if the model works.

    Without known sentences in both languages, all that is asked is that a number comes through.
    """
    # Imported here because a warm start has no use for it.
    from sacrebleu import CHRF

    source, target = translator.dialect.pair
    if not (can_check(source) and can_check(target)):
        (text,) = translator.unaided([_NUMBER])
        return None if _NUMBER in text and len(text) < _LONGEST_COPY else (_NUMBER, text)
    texts = translator.unaided(_SENTENCES[source])
    score, likeness_to_source = (
        CHRF().corpus_score(texts, [_SENTENCES[side]]).score for side in (target, source)
    )
    return None if score >= max(_LOWEST_CHRF, likeness_to_source) else (_SENTENCES[source][0], texts[0])
