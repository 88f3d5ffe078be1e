"""Training a model on corpus files."""

from collections.abc import Callable

from nmt.pretraining.corpus import LONGEST, Corpus, Text
from nmt.pretraining.folder import CONFIG_FILE, RunFolder
from nmt.pretraining.history import Budget, History
from nmt.pretraining.plan import Plan
from server.usecases.corpus_files import CorpusFiles, as_synthetic, texts_of
from tmx.errors import InputError
from tmx.exchange.corpus_files import read_rows


def read_corpus(files: CorpusFiles) -> Corpus:
    pairs, synthetic = [], []
    for path, file in files.opened.items():
        before = len(pairs) + len(synthetic)
        for row in read_rows(file):
            text = Text(*texts_of(row))
            if not all(text) or max(map(len, text)) > LONGEST:
                continue
            if row.is_synthetic:
                synthetic.append(as_synthetic(row))
            else:
                pairs.append(text)
        if len(pairs) + len(synthetic) == before:
            raise InputError(f"{path}: no segment has both sides, each within {LONGEST:,} characters")
    return Corpus.of(pairs, files.size, synthetic)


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
