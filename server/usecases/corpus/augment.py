"""Making synthetic pairs from files."""

import math
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from lang.codes import Pair
from nmt.corpus.back_translation import back_translate, sentences_of
from nmt.corpus.filters import Rules, fault_of
from nmt.corpus.substitution import Substitution, SubstitutionOptions
from nmt.corpus.synthetic import Synthetic
from nmt.engine.alignment import AlignmentHeads
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Translator
from nmt.lm.catalog import general_language_model
from nmt.lm.reader import LanguageModel
from nmt.models.catalog import default_model
from nmt.models.loading import Model
from nmt.progress import Progress
from server.models import COMMAND_BATCH_SCALE
from server.settings import Settings
from server.usecases.corpus.files import MADE_FROM, CorpusFiles, texts_of, write_all
from tmx.documents.text import text_lines
from tmx.errors import InputError
from tmx.exchange import tables
from tmx.exchange.controls import CONTROLS
from tmx.exchange.corpus_files import Row
from tmx.exchange.languages import Languages
from tmx.exchange.synthetic import SYNTHETIC
from tmx.segment import Segment

METHODS = SUBSTITUTION, BACK_TRANSLATION = "substitution", "back-translation"
_COST, _WORD = "cost", "word"


def is_corpus(path: Path) -> bool:
    return path.name.lower().endswith((".tmx", *tables.ENDINGS))


def substitute_rare_words(
    files: CorpusFiles,
    output: Path,
    options: SubstitutionOptions,
    side: str | None,
    lm: str | None,
    settings: Settings,
    progress: Progress,
) -> dict[str, int]:
    """`side` is the one whose rare words are placed: by default English, else the source."""
    turned = side == "target" if side else files.pair.target.partition("-")[0] == "en"
    languages = Pair(*reversed(files.pair)) if turned else files.pair
    real = (texts_of(row) for _, row in files.rows("Reading", progress) if not row.is_synthetic)
    good = (texts for texts in real if not fault_of(*texts, files.pair, Rules()))
    pairs = [(target, source) if turned else (source, target) for source, target in good]
    if not pairs:
        raise InputError(f"{', '.join(map(str, files.opened))}: no real pair in {files.pair} to start from")
    reader = LanguageModel(lm or general_language_model(languages.source), settings.cache, progress)
    substitution = Substitution(pairs, languages, options, progress)
    made = substitution.made(reader, partial(progress, "Placing rare words"))
    rows = [
        _row(
            Synthetic(pair.target, pair.source, pair.made_from) if turned else pair, SUBSTITUTION, cost, word
        )
        for pair, word, cost in made
    ]
    write_all({output: ([SYNTHETIC, _COST, _WORD, MADE_FROM], lambda: rows)}, files.languages)
    words = {"rare_words": len(substitution.rare_words), "placed": len({one.word for one in made})}
    return {"read": len(pairs), **words, "written": len(rows)}


def target_text(
    paths: Sequence[Path], languages: Languages | None, progress: Progress
) -> tuple[Languages, dict[str, str]]:
    """The sentences of text files, and of the real targets of corpora."""
    lines: list[str] = []
    if corpora := list(filter(is_corpus, paths)):
        files = CorpusFiles(corpora, languages)
        languages = files.languages
        lines += (texts_of(row)[1] for _, row in files.rows("Reading", progress) if not row.is_synthetic)
    if languages is None:
        raise InputError(f"{paths[0]}: give --pair SRC-TRG, where TRG is the language of this text")
    for path in paths:
        if not is_corpus(path):
            lines += _tidy(text_lines(path))
    if not (sentences := sentences_of(lines, languages.pair.target)):
        raise InputError(f"{', '.join(map(str, paths))}: no text to translate")
    return languages, sentences


def back_translate_text(
    sentences: dict[str, str],
    languages: Languages,
    output: Path,
    share: float,
    most: int | None,
    backwards: tuple[str | None, bool],
    settings: Settings,
    progress: Progress,
) -> dict[str, int]:
    """`backwards` is the model from the target language to the source, and whether it must be checked."""
    pair, (name, checked) = Pair(*reversed(languages.pair)), backwards
    search = SearchSettings(batch_scale=COMMAND_BATCH_SCALE)
    with closing(
        Model(name or default_model(pair), settings.cache, search, settings.device, progress)
    ) as model:
        translator = model.translator(pair) if checked else _unchecked(model, pair)
        made = back_translate(sentences, translator, partial(progress, "Translating"))
    kept = made[: math.ceil(share * len(made))][:most]
    rows = [_row(one.pair, BACK_TRANSLATION, one.cost) for one in kept]
    write_all({output: ([SYNTHETIC, _COST, MADE_FROM], lambda: rows)}, languages)
    return {"read": len(sentences), "filtered": len(sentences) - len(made), "written": len(rows)}


def _unchecked(model: Model, pair: Pair) -> Translator:
    return Translator(model.manifest.dialect(model.folder, pair), model.scheduler, AlignmentHeads((), ()))


def _tidy(lines: Iterable[str]) -> list[str]:
    return [CONTROLS.sub("", " ".join(Segment.parse(line).text.split())) for line in lines]


def _row(pair: Synthetic, method: str, cost: float, word: str = "") -> Row:
    columns = {SYNTHETIC: method, _COST: f"{abs(cost):.3f}", _WORD: word, MADE_FROM: pair.made_from}
    return Row(Segment((pair.source,)), Segment((pair.target,)), columns)
