"""The encoder and decoder step that both families share; `marian` and `t5` fill them with weights.

Shapes: B sentences, Q cells a sentence, N rows (the cells that hold a token), H heads of size D, W width,
X source length, S cache slots. Matrix products run on the rows alone, so padding and dropped beams cost
nothing there; only attention runs on the B x Q grid.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.engine.network import Shape

HIDDEN = -1e30
"""Added to a score to hide it. Not -inf, which would turn a wholly hidden row into NaN."""


def linear(weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0], bias=bias is not None, device="meta")
    layer.weight = nn.Parameter(weight)
    if bias is not None:
        layer.bias = nn.Parameter(bias)
    return layer


class Grid:
    """Moves values between the rows and the grid, each time with one look-up: on a few rows, a step's time
    goes by the number of operators as much as by their size."""

    def __init__(self, cell_of_row: Tensor, row_of_cell: Tensor, heads: int, head_size: int) -> None:
        """`cell_of_row` [N] counts cells across all sentences. In `row_of_cell` [B, Q] an empty cell may
        name any row."""
        self._heads, self._head_size = heads, head_size
        count = partial(torch.arange, device=cell_of_row.device)
        head, rows, (sentences, cells) = count(heads), row_of_cell.unsqueeze(1), row_of_cell.shape
        self._single = rows * heads + head[:, None]
        self._triple = [rows * (3 * heads) + (head[:, None] + part * heads) for part in range(3)]
        in_grid = count(sentences * heads * cells).reshape(sentences, heads, cells)
        self._back = in_grid.transpose(1, 2).reshape(-1, heads).index_select(0, cell_of_row)

    def spread(self, rows: Tensor) -> Tensor:
        """[N, H * D] to [B, H, Q, D]"""
        return functional.embedding(self._single, rows.reshape(-1, self._head_size))

    def spread_three(self, rows: Tensor) -> list[Tensor]:
        """[N, 3 * H * D] to three of [B, H, Q, D]"""
        vectors = rows.reshape(-1, self._head_size)
        return [functional.embedding(index, vectors) for index in self._triple]

    def collect(self, grid: Tensor) -> Tensor:
        """[B, H, Q, D] to [N, H * D]"""
        vectors = functional.embedding(self._back, grid.reshape(-1, self._head_size))
        return vectors.reshape(-1, self._heads * self._head_size)


class Embedding(nn.Module):
    def __init__(self, tokens: Tensor, scale: float = 1.0, positions: Tensor | None = None) -> None:
        super().__init__()
        self.tokens, self.scale = nn.Buffer(tokens), scale
        self.positions = None if positions is None else nn.Buffer(positions)

    def forward(self, tokens: Tensor, positions: Tensor) -> Tensor:
        states = self.tokens.index_select(0, tokens).float() * self.scale
        return states if self.positions is None else states + self.positions.index_select(0, positions)


class DistanceBias(nn.Module):
    """What attention adds for a key at some distance from its query. All zero without relative positions."""

    def __init__(self, table: Tensor) -> None:
        """`table` is [2 * reach + 1, H or 1], for the distances from -reach to reach."""
        super().__init__()
        self.reach = len(table) // 2
        self.table = nn.Buffer(functional.pad(table, (0, 0, 0, 1), value=HIDDEN))

    def forward(self, queries: Tensor, keys: Tensor) -> Tensor:
        """Positions [B, Q] and [B, Q or 1, keys], where -1 hides a key, to [B, H or 1, Q, keys]."""
        entry = (keys - queries.unsqueeze(2)).clamp(-self.reach, self.reach) + self.reach
        return functional.embedding(torch.where(keys < 0, 2 * self.reach + 1, entry), self.table).permute(
            0, 3, 1, 2
        )


class Sublayer(nn.Module):
    """Two projections round a residual connection, with the norm before (T5) or after (Marian)."""

    def __init__(self, inward: nn.Linear, outward: nn.Linear, norm: nn.Module, norm_first: bool) -> None:
        super().__init__()
        self.inward, self.outward, self.norm, self.norm_first = inward, outward, norm, norm_first

    def enter(self, states: Tensor) -> Tensor:
        return self.inward(self.norm(states) if self.norm_first else states)

    def leave(self, states: Tensor, result: Tensor) -> Tensor:
        states = states + self.outward(result)
        return states if self.norm_first else self.norm(states)


class Layer(nn.Module):
    """Any scaling of attention scores is already in the queries' weights."""

    def __init__(
        self,
        attention: Sublayer,
        feed_forward: Sublayer,
        activation: Callable[[Tensor], Tensor],
        cross_attention: Sublayer | None = None,
    ) -> None:
        super().__init__()
        self.activation = activation
        self.attention, self.cross_attention, self.feed_forward = attention, cross_attention, feed_forward

    def transform(self, states: Tensor) -> Tensor:
        return self.feed_forward.leave(states, self.activation(self.feed_forward.enter(states)))


class Stack(nn.Module):
    def __init__(
        self, embed: Embedding, bias: DistanceBias, layers: Sequence[Layer], norm: nn.Module, heads: int
    ) -> None:
        super().__init__()
        self.embed, self.bias, self.norm = embed, bias, norm
        self.layers = cast(Sequence[Layer], nn.ModuleList(layers))
        self.shape = Shape(len(layers), heads, layers[0].attention.outward.in_features // heads)


class EncoderStep(nn.Module):
    """Encodes sentences, and computes every decoder layer's cross-attention keys and values once."""

    def __init__(self, stack: Stack, keys_and_values: Sequence[nn.Module]) -> None:
        super().__init__()
        self.stack, self.keys_and_values = stack, nn.ModuleList(keys_and_values)

    def forward(self, tokens: Tensor, positions: Tensor, cell_of_row: Tensor, row_of_cell: Tensor) -> Tensor:
        """Tokens [N] and positions [B, X], -1 for padding, to [N, decoder layers * 2 * H * D]."""
        grid = Grid(cell_of_row, row_of_cell, *self.stack.shape[1:])
        states = self.stack.embed(tokens, positions.flatten().index_select(0, cell_of_row))
        bias = self.stack.bias(positions, positions.unsqueeze(1))
        for layer in self.stack.layers:
            queries, keys, values = grid.spread_three(layer.attention.enter(states))
            weights = (queries @ keys.mT + bias).softmax(-1)
            states = layer.transform(layer.attention.leave(states, grid.collect(weights @ values)))
        states = self.stack.norm(states)
        return torch.cat([project(states) for project in self.keys_and_values], dim=1)


class DecoderStep(nn.Module):
    """Feeds new tokens to the decoder. Which earlier tokens each one sees is an input, so the same call
    advances beams, forces a prefix or scores a whole sentence."""

    def __init__(self, stack: Stack, predict: nn.Module) -> None:
        super().__init__()
        self.stack, self.predict, self.shape = stack, predict, stack.shape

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
        """
        tokens       [N]
        positions    [B, Q]
        seen         [B, Q, Q + S]   the position of the key in each new cell and slot, or -1 to hide it
        source_bias  [B, 1, 1, X]    HIDDEN on padding
        predicting   [M]             the rows whose next token is wanted
        past                         keys [B, H, D, S] and values [B, H, S, D], layer by layer
        source                       the same from the encoder, with X for S

        Gives the outputs that `nmt.engine.network.StepOutput` names.
        """
        grid = Grid(cell_of_row, row_of_cell, *self.stack.shape[1:])
        states = self.stack.embed(tokens, positions.flatten().index_select(0, cell_of_row))
        bias = self.stack.bias(positions, seen)
        projections, attention = [], []
        for depth, layer in enumerate(self.stack.layers):
            assert layer.cross_attention
            projections.append(layer.attention.enter(states))
            queries, keys, values = grid.spread_three(projections[-1])
            past_keys, past_values = past[2 * depth : 2 * depth + 2]
            # Past and new keys stay apart: joining them would copy the whole cache at every step.
            scores = torch.cat([queries @ keys.mT, queries @ past_keys], dim=3) + bias
            on_new, on_past = scores.softmax(-1).split([positions.shape[1], past[0].shape[3]], dim=3)
            states = layer.attention.leave(states, grid.collect(on_past @ past_values + on_new @ values))

            source_keys, source_values = source[2 * depth : 2 * depth + 2]
            queries = grid.spread(layer.cross_attention.enter(states))
            attention.append((queries @ source_keys + source_bias).softmax(-1))
            states = layer.cross_attention.leave(states, grid.collect(attention[-1] @ source_values))
            states = layer.transform(states)

        states = self.stack.norm(states)
        predictions = self.predict(states.index_select(0, predicting))
        return torch.cat(projections, dim=1), torch.cat(attention, dim=1), states, *predictions
