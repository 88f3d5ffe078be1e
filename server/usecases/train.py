"""Training a model on corpus files."""

from collections.abc import Callable

from nmt.pretraining.corpus import LONGEST, Corpus, Text
from nmt.pretraining.folder import CONFIG_FILE, RunFolder
from nmt.pretraining.history import Budget, History
from nmt.pretraining.plan import Plan
from server.usecases.corpus.files import CorpusFiles, as_synthetic, texts_of
from server.usecases.corpus.opening import one_for_each_unit
from tmx.errors import InputError
from tmx.exchange.corpus_files import read_rows


def read_corpus(files: CorpusFiles) -> Corpus:
    pairs, synthetic = [], []
    for path, file in files.opened.items():
        real = [Text(*texts_of(entry)) for entry in one_for_each_unit(file)]
        # The readers skip synthetic pairs, so only a file with something skipped can have any.
        rows = read_rows(file) if len(real) != file.size else ()
        made_up = [as_synthetic(row) for row in rows if row.is_synthetic]
        real, made_up = [p for p in real if _fits(*p)], [p for p in made_up if _fits(p.source, p.target)]
        if not (real or made_up):
            raise InputError(f"{path}: no segment has both sides, each within {LONGEST:,} characters")
        pairs += real
        synthetic += made_up
    return Corpus.of(pairs, files.size, synthetic)


def _fits(*sides: str) -> bool:
    return all(0 < len(side) <= LONGEST for side in sides)


def train_model(
    corpus: Corpus,
    plan: Plan,
    budget: Budget,
    folder: RunFolder,
    device: str,
    precision: str,
    watch: Callable[[History], object],
) -> None:
    """Resumes a run that was stopped, and does nothing for one that has ended."""
    folder.check_is_for(plan.settings(corpus))
    if not folder.has(CONFIG_FILE):
        # Imported here so that bad input is refused before torch has loaded.
        from nmt.pretraining.run import run

        run(corpus, plan, budget, folder, device, precision, watch)
