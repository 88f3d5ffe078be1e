"""The gates, as torch modules. Each takes `Evidence`'s features and log-probabilities, and gives new
log-probabilities for the same slots."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from nmt.errors import ModelError
from nmt.fusion.evidence import DECODER_SLOTS, FEATURES, LM_SLOTS, MEMORY_SLOTS, SLOTS
from nmt.fusion.fan import FanEncoder

_EMPTY = -1e4


@dataclass(frozen=True)
class GateSize:
    kind: str = "fan"
    width: int = 48
    layers: int = 2
    heads: int = 2


class Gate(nn.Module):
    def __init__(self, size: GateSize) -> None:
        super().__init__()
        self.size = size

    def forward(self, features: Tensor, log_probs: Tensor) -> Tensor:
        filled = log_probs > _EMPTY
        scores = self.score(features, log_probs.clamp_min(-20), filled)
        return torch.where(filled, scores, _EMPTY).log_softmax(1)

    def score(self, features: Tensor, log_probs: Tensor, filled: Tensor) -> Tensor:
        raise NotImplementedError


class FanGate(Gate):
    """`[CLS] decoder [SEP] language model [SEP] memory` through a Transformer encoder. Each candidate's
    output corrects its log-probability, and that of `[CLS]` all other tokens'. Corrections start at zero."""

    def __init__(self, size: GateSize) -> None:
        super().__init__(size)
        self.describe = nn.Sequential(
            nn.Linear(len(FEATURES), size.width), nn.ReLU(), nn.Linear(size.width, size.width)
        )
        lists = [list(range(SLOTS))[slots] for slots in (DECODER_SLOTS, LM_SLOTS, MEMORY_SLOTS)]
        self.encoder = FanEncoder(lists, size.width, size.layers, size.heads, 2 * size.width)
        self.correct = nn.Linear(size.width, 2)
        nn.init.zeros_(self.correct.weight)
        nn.init.zeros_(self.correct.bias)

    def score(self, features: Tensor, log_probs: Tensor, filled: Tensor) -> Tensor:
        shift, stretch = self.correct(self.encoder(self.describe(features), filled[:, :SLOTS])).unbind(2)
        return log_probs + 4 * shift + stretch * log_probs


class FfnGate(Gate):
    """The paper's baseline: one hidden layer gives each expert's log-probability a weight in (0, 1)."""

    def __init__(self, size: GateSize) -> None:
        super().__init__(size)
        hidden = 4 * size.width
        self.weigh = nn.Sequential(
            nn.Linear(SLOTS * len(FEATURES), hidden), nn.ReLU(), nn.Linear(hidden, 3), nn.Sigmoid()
        )

    def score(self, features: Tensor, log_probs: Tensor, filled: Tensor) -> Tensor:
        memory, lm = (torch.log(_column(features, name) + 1e-3) for name in ("context_share", "lm_share"))
        return (
            torch.stack([log_probs, memory, lm], dim=2) * self.weigh(features.flatten(1)).unsqueeze(1)
        ).sum(2)


class KnnGate(Gate):
    """Nearest-neighbour MT: a mixture of the experts' probabilities with fixed weights."""

    def __init__(self, size: GateSize) -> None:
        super().__init__(size)
        self.weights = nn.Parameter(torch.tensor([-0.5, -2.0]))

    def score(self, features: Tensor, log_probs: Tensor, filled: Tensor) -> Tensor:
        memory, lm = self.weights.exp()
        return torch.log(
            log_probs.exp() + memory * _column(features, "near_share") + lm * _column(features, "lm_share")
        )


def _column(features: Tensor, name: str) -> Tensor:
    """With a zero for all other tokens."""
    return nn.functional.pad(features[..., FEATURES.index(name)], (0, 1))


def new_gate(size: GateSize) -> Gate:
    return {"fan": FanGate, "ffn": FfnGate, "knn": KnnGate}[size.kind](size)


def save_gate(gate: Gate, path: Path) -> None:
    weights = {name: values.half() for name, values in gate.state_dict().items()}
    safetensors.torch.save_file(
        weights, path, {"gate": json.dumps({**asdict(gate.size), "features": FEATURES})}
    )


def load_gate(path: Path) -> Gate:
    with safetensors.safe_open(path, "pt") as file:
        described = json.loads((file.metadata() or {}).get("gate", "{}"))
    if tuple(described.pop("features", ())) != FEATURES:
        raise ModelError("it is not a gate that this version can read")
    gate = new_gate(GateSize(**described))
    gate.load_state_dict(safetensors.torch.load_file(path))
    return gate.eval()
