"""What can be asked of a retraining."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lang.codes import Pair
from nmt.corpus.synthetic import Synthetic
from nmt.training.general_text import FEWEST_SENTENCES, GeneralText, Sentence
from server.usecases.corpus.files import best_synthetic
from tmx.documents.text import text_lines
from tmx.errors import InputError
from tmx.exchange import tables
from tmx.exchange.languages import Languages
from tmx.placement import model_text
from tmx.store.entry import Entry


@dataclass(frozen=True)
class RetrainOptions:
    model: str | None = None
    """The base model, if not the pair's default."""
    lm: str | None = None
    """The language model to try, if not the memory's own."""
    general: str | None = None
    """A file of general text, instead of Tashih's own."""
    minutes: float = 180
    """A run that is expected to take longer is declined."""
    processes: int | None = None
    """None is one for each GPU, or one."""
    synthetic: Sequence[str] = ()
    """Files of made-up pairs to train on as well."""

    def synthetic_pairs(self, pair: Pair) -> list[Synthetic]:
        return best_synthetic(list(map(Path, self.synthetic)), Languages(*pair))

    def general_text(self, pair: Pair) -> GeneralText:
        if self.general is None:
            return GeneralText.shipped_for(pair)
        path = Path(self.general)
        if path.name.lower().endswith(tables.ENDINGS):
            rows = (row for row in tables.TableFile(path, Languages(*pair)) if isinstance(row, Entry))
            sentences = [Sentence(model_text(row.source), model_text(row.target)) for row in rows]
        else:
            sentences = [Sentence(line.strip()) for line in text_lines(path) if line.strip()]
        if len(sentences) < FEWEST_SENTENCES:
            raise InputError(
                f"{path}: general text needs {FEWEST_SENTENCES} sentences, and this has {len(sentences)}"
            )
        return GeneralText.of(sentences)
