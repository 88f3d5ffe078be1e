"""A gate as the search runs it: compiled, on the CPU, whatever device the model is on."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nmt.engine.graphs import Graphs
from nmt.engine.network import Floats, Ints
from nmt.engine.search import Candidates, Predictions
from nmt.errors import ModelError
from nmt.fusion.evidence import DECODER_SLOTS, FEATURES, Evidence, Experts, Panel
from nmt.fusion.memory_expert import Neighbours
from nmt.fusion.settings import GATES
from nmt.models.cache import compiled_folder
from nmt.progress import Progress

GRAPH_FILE = "gate.onnx"
SHIPPED = Path(__file__).with_name("weights")
_LEAST_SIMILARITY = 0.45
"""With no neighbour this near and no word from the language model, the decoder's own choice stands. So an
unrelated memory changes almost nothing."""
_SURE = math.log(0.8)
_BEST_SIMILARITY, _JUDGED = map(FEATURES.index, ("best_similarity", "judged"))


@dataclass(frozen=True)
class GateFile:
    name: str
    stamp = ""

    @property
    def identity(self) -> str:
        return f"gate@{hashlib.sha256(self.fetch().read_bytes()).hexdigest()}"

    def sources(self, progress: Progress) -> list[Path]:
        return [self.fetch()]

    def fetch(self) -> Path:
        file = SHIPPED / f"{self.name}.safetensors" if self.name in GATES else Path(self.name).expanduser()
        if not file.is_file():
            raise ModelError(f"the gate {self.name} is neither a file nor one of {', '.join(GATES)}")
        return file


class ServedGate:
    def __init__(self, name: str, cache: Path, progress: Progress = lambda stage, done, total: None) -> None:
        folder = compiled_folder(GateFile(name), cache, "cpu", progress, "nmt.fusion.compiler")
        self._graph = Graphs(folder).open(GRAPH_FILE)

    def __call__(self, evidence: Evidence) -> Floats:
        """[rows, SLOTS], without the last for all other tokens."""
        log_probs, features = evidence.log_probs.astype(np.float32), evidence.features
        heard = (features[:, 0, _BEST_SIMILARITY] >= _LEAST_SIMILARITY) | features[:, :, _JUDGED].any(1)
        if heard.any():
            log_probs[heard] = self._graph(features[heard], log_probs[heard])[0]
        return log_probs[:, :-1]

    def advise(self, panel: Panel, experts: Sequence[Experts], predictions: Predictions) -> list[Candidates]:
        """The candidates share all the probability: what the gate holds back for other tokens says that
        translators differ here, which is no reason to prefer another path."""
        neighbours = panel.neighbours(experts, predictions.states)
        tokens, log_probs = predictions.tokens[:, DECODER_SLOTS], predictions.log_probs[:, DECODER_SLOTS]
        found = _candidates(log_probs, tokens)
        rows = [
            row for row, near in enumerate(neighbours) if experts[row].lm or _may_differ(near, found[row])
        ]
        if rows:
            heard = [experts[row] for row in rows], [neighbours[row] for row in rows]
            evidence = panel.evidence(*heard, predictions.only(rows))
            for row, candidates in zip(rows, _candidates(self(evidence), evidence.tokens), strict=True):
                found[row] = candidates
        return found


def _may_differ(near: Neighbours | None, decoders: Candidates) -> bool:
    """Where a sure decoder is borne out by the memory, the gate would only agree."""
    log_prob, token = decoders[0]
    if near is None or near.best_similarity < _LEAST_SIMILARITY:
        return False
    return not (log_prob > _SURE and near.bear_out(token))


def _candidates(log_probs: Floats, tokens: Ints) -> list[Candidates]:
    log_probs = log_probs - np.log(np.exp(log_probs).sum(1, keepdims=True))
    return [
        [candidate for candidate in zip(*row, strict=True) if candidate[1] >= 0]
        for row in zip(log_probs.tolist(), tokens.tolist(), strict=True)
    ]
