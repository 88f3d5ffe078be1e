"""The fully attentional network of Sel and Hanbay (Applied Sciences 12(22), 2022, equations 11 and 12)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from nmt.steps.transformer import HIDDEN


class FanEncoder(nn.Module):
    """Joins lists as `[CLS] first [SEP] second …`, sums token, segment and position embeddings, and runs
    a Transformer encoder over them."""

    def __init__(
        self, lists: Sequence[Sequence[int]], width: int, layers: int, heads: int, inner: int
    ) -> None:
        """Each list names the inputs that belong to it, in order."""
        super().__init__()
        count = sum(map(len, lists))
        cls, sep = count, count + 1
        order = [index for number, inputs in enumerate(lists) for index in (sep if number else cls, *inputs)]
        segments = [number for number, inputs in enumerate(lists) for _ in range(1 + len(inputs))]
        self.order, self.segments = (nn.Buffer(torch.tensor(v), persistent=False) for v in (order, segments))
        self.back = nn.Buffer(
            torch.tensor([order.index(index) for index in range(count + 1)]), persistent=False
        )
        self.marks, self.segment, self.position = (
            nn.Parameter(0.1 * torch.randn(rows, width)) for rows in (2, len(lists), len(order))
        )
        self.layers = nn.ModuleList(_Layer(width, heads, inner) for _ in range(layers))
        self.norm = nn.LayerNorm(width)

    @torch.no_grad()
    def pass_through(self, index: int) -> None:
        """Make that input come out as it went in, but for the last norm, until training changes that."""
        place = self.back[index]
        self.position[place] = -self.segment[self.segments[place]]
        for name, weight in self.layers.named_parameters():
            if ".join." in name or ".transform.3." in name:
                weight.zero_()

    def forward(self, tokens: Tensor, filled: Tensor) -> Tensor:
        """Token embeddings [B, n, W] and which of them exist, to [B, n + 1, W]: theirs, then `[CLS]`'s."""
        states = torch.cat([tokens, self.marks.expand(tokens.shape[0], -1, -1)], dim=1).index_select(
            1, self.order
        )
        states = states + (self.segment[self.segments] + self.position)
        bias = nn.functional.pad(torch.where(filled, 0.0, HIDDEN), (0, 2)).index_select(1, self.order)[
            :, None, None
        ]
        for layer in self.layers:
            states = layer(states, bias)
        return self.norm(states.index_select(1, self.back))


class _Layer(nn.Module):
    """Written out, since torch's own layer exports to several times as many operators."""

    def __init__(self, width: int, heads: int, inner: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.join = nn.Linear(width, width)
        self.transform = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, inner), nn.ReLU(), nn.Linear(inner, width)
        )

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        queries, keys, values = (
            self.project(states).unflatten(2, (3 * self.heads, -1)).transpose(1, 2).chunk(3, 1)
        )
        weights = (queries @ keys.mT * queries.shape[3] ** -0.5 + bias).softmax(3)
        states = states + self.join((weights @ values).transpose(1, 2).flatten(2))
        return states + self.transform(states)
