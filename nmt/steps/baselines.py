"""The paper's LSTM with attention and its convolutional model, as steps like the Transformer's.

Each decoder layer attends to the source with one head. Where a Transformer's cache has a token's keys and
values, theirs has what the next tokens need of it: an LSTM's two states, or a convolution's input.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

from nmt.engine.network import Shape
from nmt.models.families import LSTM
from nmt.steps.output import Output
from nmt.steps.transformer import Embedding

_KERNEL = 3


class _Cells(NamedTuple):
    """Where the rows stand, as `DecoderStep.forward` is told."""

    positions: Tensor
    cell_of_row: Tensor
    row_of_cell: Tensor
    seen: Tensor

    def spread(self, rows: Tensor) -> Tensor:
        """[N, W] to [B, Q, W]"""
        return functional.embedding(self.row_of_cell, rows)

    def collect(self, grid: Tensor) -> Tensor:
        return grid.flatten(0, 1).index_select(0, self.cell_of_row)

    def neighbours(self, distance: int, rows: Tensor, past: Tensor | None) -> Tensor:
        """For each row, the value of the token at that distance among `rows` and `past` [B, S, W], or 0."""
        held = self.spread(rows) if past is None else torch.cat([self.spread(rows), past], dim=1)
        found = (self.seen == self.positions[..., None] + distance) & (self.seen >= 0)
        return self.collect(found.to(held.dtype) @ held)


class _Recurrence(nn.Module):
    def __init__(self, size: int, causal: bool) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, size if causal else size // 2, batch_first=True, bidirectional=not causal)

    def forward(self, rows: Tensor, cells: _Cells, past: list[Tensor]) -> tuple[Tensor, Tensor]:
        """Gives the new rows, and what the cache is to keep of each."""
        if cells.positions[:, 0].max() > 0:
            # Each cell is another beam, a token further than its parent.
            hidden, memory = (cells.neighbours(-1, torch.zeros_like(rows), part)[None] for part in past)
            _, (hidden, memory) = self.lstm(rows[:, None], (hidden, memory))
            return hidden[0], torch.cat([hidden[0], memory[0]], dim=1)
        lengths, width = (cells.positions >= 0).sum(1), cells.positions.shape[1]
        packed, last = self.lstm(rnn.pack_padded_sequence(cells.spread(rows), lengths.cpu(), True, False))
        grid, _ = rnn.pad_packed_sequence(packed, True, total_length=width)
        # The search goes on only from a sentence's last token.
        return cells.collect(grid), torch.cat([part[0] for part in last], dim=1).repeat_interleave(lengths, 0)


class _Convolution(nn.Module):
    """With a gated linear unit, after Gehring et al. (2017)."""

    def __init__(self, size: int, causal: bool) -> None:
        super().__init__()
        self.distances = range(1 - _KERNEL, 1) if causal else range(-(_KERNEL // 2), _KERNEL // 2 + 1)
        self.kernel = nn.Linear(_KERNEL * size, 2 * size)

    def forward(self, rows: Tensor, cells: _Cells, past: list[Tensor]) -> tuple[Tensor, Tensor]:
        window = [cells.neighbours(at, rows, past[0] if past else None) for at in self.distances]
        return functional.glu(self.kernel(torch.cat(window, dim=1))), rows.repeat(1, 2)


class _Side(nn.Module):
    """Layers on a residual stream, each normalising what it reads."""

    def __init__(self, config: dict[str, Any], table: Tensor, side: str) -> None:
        super().__init__()
        width, layers, recurrent = config["d_model"], config[f"{side}_layers"], config["model_type"] == LSTM
        self.size = size = config[f"{side}_ffn_dim"] // (1 if recurrent else 2)
        self.shape = Shape(config["decoder_layers"], 1, size)
        self.embed, self.enter = Embedding(table, width**0.5), nn.Linear(width, size)
        self.places = None if recurrent else nn.Parameter(0.3 * torch.randn(512, size))
        kind = _Recurrence if recurrent else _Convolution
        self.layers = nn.ModuleList(kind(size, causal=side == "decoder") for _ in range(layers))
        self.dropout = nn.Dropout(config["dropout"])

    def embedded(self, tokens: Tensor, cells: _Cells) -> Tensor:
        positions = cells.collect(cells.positions)
        states = self.enter(self.embed(tokens, positions))
        return self.dropout(states if self.places is None else states + self.places[positions])

    def normalised(self, states: Tensor) -> Tensor:
        return functional.layer_norm(states, [self.size])


class _Encoder(_Side):
    def forward(self, tokens: Tensor, positions: Tensor, cell_of_row: Tensor, row_of_cell: Tensor) -> Tensor:
        cells = _Cells(positions, cell_of_row, row_of_cell, positions[:, None])
        states = embedded = self.embedded(tokens, cells)
        for layer in self.layers:
            states = states + self.dropout(layer(self.normalised(states), cells, [])[0])
        keys = self.normalised(states)
        return torch.cat([keys * self.size**-0.5, keys + embedded], dim=1).repeat(1, self.shape.layers)


class _Decoder(_Side):
    def __init__(self, config: dict[str, Any], table: Tensor) -> None:
        super().__init__(config, table, "decoder")
        self.queries, self.joins = (
            nn.ModuleList(nn.Linear(self.size, self.size) for _ in self.layers) for _ in range(2)
        )
        self.leave = nn.Linear(self.size, config["d_model"])
        self.predict = Output(table, torch.zeros(len(table)))

    def forward(
        self,
        tokens: Tensor,
        positions: Tensor,
        cell_of_row: Tensor,
        row_of_cell: Tensor,
        seen: Tensor,
        source_bias: Tensor,
        predicting: Tensor,
        past: list[Tensor],
        source: list[Tensor],
    ) -> tuple[Tensor, ...]:
        cells = _Cells(positions, cell_of_row, row_of_cell, seen)
        states, kept, attention = self.embedded(tokens, cells), [], []
        for depth, layer in enumerate(self.layers):
            earlier = [past[2 * depth][:, 0].mT, past[2 * depth + 1][:, 0]]
            change, keep = layer(self.normalised(states), cells, earlier)
            states = states + self.dropout(change)
            queries = cells.spread(self.queries[depth](self.normalised(states)))[:, None]
            attention.append((queries @ source[2 * depth] + source_bias).softmax(-1))
            context = cells.collect((attention[-1] @ source[2 * depth + 1])[:, 0])
            states = states + self.dropout(self.joins[depth](context))
            kept.append(keep)
        states = self.leave(self.normalised(states))
        return torch.cat(kept, dim=1), torch.cat(attention, dim=1), states, *self.predict(states[predicting])


def untrained(config: dict[str, Any], table: Tensor) -> nn.ModuleDict:
    """Its parameters have the names that a model folder gives them."""
    return nn.ModuleDict({"encoder": _Encoder(config, table, "encoder"), "decoder": _Decoder(config, table)})


def build(config: dict[str, Any], weights: Mapping[str, Tensor]) -> tuple[nn.Module, nn.Module]:
    steps = untrained(config, weights["model.shared.weight"]).eval()
    for name, weight in steps.named_parameters():
        weight.data.copy_(weights[name])
    return steps["encoder"], steps["decoder"]
