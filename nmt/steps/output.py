"""The output layer: from a decoder state to the likeliest next tokens."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.steps.transformer import HIDDEN

CANDIDATES = 16
"""How many next tokens a step ranks for each row."""
SCREENED = 32
_BLOCK = 64


class Output(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        """`weight` is [V, W] and `bias` [V]. A bias of HIDDEN bans a token."""
        super().__init__()
        spare = max(-len(bias) % _BLOCK, SCREENED * _BLOCK - len(bias))
        self.weight = nn.Buffer(functional.pad(weight, (0, 0, 0, spare)))
        self.bias = nn.Buffer(functional.pad(bias, (0, spare), value=HIDDEN))

    def forward(self, states: Tensor) -> tuple[Tensor, ...]:
        logits = functional.linear(states, self.weight, self.bias)
        ids = screen(logits)
        return logits, *rank(logits.gather(1, ids), ids)


def screen(logits: Tensor) -> Tensor:
    """The ids of the highest logits. They lie in the blocks with the highest peaks, and finding those is
    several times faster than ranking the whole vocabulary."""
    blocks = logits.unflatten(1, (logits.shape[1] // _BLOCK, _BLOCK)).amax(2).topk(SCREENED).indices
    ids = (blocks.unsqueeze(2) * _BLOCK + torch.arange(_BLOCK, device=logits.device)).flatten(1)
    return ids.gather(1, logits.gather(1, ids).topk(SCREENED).indices)


def rank(logits: Tensor, ids: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The normaliser, and the candidates' log-probabilities and ids.

    Probabilities are shares of the candidates' total. The other tokens hold little, and leaving them out
    makes the result the same however roughly they were scored.
    """
    best = logits.topk(CANDIDATES)
    log_probs = best.values.log_softmax(1)
    return best.values[:, :1] - log_probs[:, :1], log_probs, ids.gather(1, best.indices)
