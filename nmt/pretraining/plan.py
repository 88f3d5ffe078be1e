"""What a run is to build."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from lang.codes import Pair
from nmt.errors import ModelError
from nmt.lm.catalog import chosen_language_model
from nmt.models.checkpoint import Checkpoint
from nmt.models.families import MARIAN
from nmt.pretraining.corpus import Corpus
from nmt.pretraining.folder import RECORD_FILE, RunFolder
from nmt.pretraining.presets import OF_THE_RUN, PRESETS, Preset

_GOING_ON = 0.3
"""The share of the rate at which a trained model goes on. All of it would first undo much of its training."""


@dataclass(frozen=True)
class Plan:
    pair: Pair
    preset: Preset
    model: str | None = None
    """A trained model to go on from."""
    fusion: str | None = None
    lm: str | None = None

    @classmethod
    def of(
        cls,
        pair: Pair,
        preset: str | None,
        changes: Mapping[str, str],
        model: str | None,
        fusion: str | None,
        lm: str | None,
    ) -> Self:
        """From the command's options."""
        if lm and not fusion:
            raise ModelError("--lm needs --fusion ffn or --fusion fan")
        lm = chosen_language_model(lm or "auto", pair.target) if fusion else None
        if fusion and not lm:
            raise ModelError("--fusion needs a language model: give --lm NAME")
        if model and (preset or changes.keys() - OF_THE_RUN):
            raise ModelError(f"--model keeps its sizes: no --preset, and --set only {', '.join(OF_THE_RUN)}")
        sizes = (_preset_of(model) if model else PRESETS[preset or "small"]).changed(changes)
        if fusion and sizes.family != MARIAN:
            raise ModelError("--fusion is for Transformers, not for an LSTM or a convolutional model")
        return cls(pair, sizes, model, fusion, lm)

    @property
    def pace(self) -> Preset:
        """The preset, with the rate that is used."""
        return replace(self.preset, rate=_GOING_ON * self.preset.rate) if self.model else self.preset

    def settings(self, corpus: Corpus) -> dict[str, Any]:
        """Two commands with the same settings are the same run."""
        return asdict(self) | {"pair": str(self.pair), "corpus": corpus.fingerprint}


def _preset_of(model: str) -> Preset:
    folder = RunFolder(Checkpoint(model).fetch())
    return Preset(**folder.record["settings"]["preset"]) if folder.has(RECORD_FILE) else Preset()
