"""The encoder and decoder step that both families share; `marian` and `t5` fill them with weights.

Shapes: B sentences, Q cells a sentence, N rows (the cells that hold a token), H heads of size D, W width,
X source length, S cache slots. Matrix products run on the rows alone, so padding and dropped beams cost
nothing there; only attention runs on the B x Q grid.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.engine.network import Shape

HIDDEN = -1e30
"""Added to a score to hide it. Not -inf, which would turn a wholly hidden row into NaN."""
CANDIDATES = 16
"""How many next tokens a step ranks for each row."""
_BLOCK = 64


def linear(weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0], bias=bias is not None, device="meta")
    layer.weight = nn.Parameter(weight)
    if bias is not None:
        layer.bias = nn.Parameter(bias)
    return layer


class Grid(NamedTuple):
    """Moves values between the rows and the grid."""

    cell_of_row: Tensor
    """[N], counting cells across all sentences."""
    row_of_cell: Tensor
    """[B, Q]; an empty cell may name any row."""

    def spread(self, rows: Tensor) -> Tensor:
        """[N, H, D] to [B, H, Q, D]"""
        return (
            torch.ops.aten.embedding(rows.flatten(1), self.row_of_cell)
            .unflatten(2, rows.shape[1:])
            .transpose(1, 2)
        )

    def collect(self, grid: Tensor) -> Tensor:
        """[B, H, Q, D] to [N, H * D]"""
        return (
            grid.transpose(1, 2).reshape(-1, grid.shape[1] * grid.shape[3]).index_select(0, self.cell_of_row)
        )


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
        heads: int,
        attention: Sublayer,
        feed_forward: Sublayer,
        activation: Callable[[Tensor], Tensor],
        cross_attention: Sublayer | None = None,
    ) -> None:
        super().__init__()
        self.heads, self.activation = heads, activation
        self.attention, self.cross_attention, self.feed_forward = attention, cross_attention, feed_forward

    def queries_keys_values(self, states: Tensor) -> Sequence[Tensor]:
        """Each [N, H, D]"""
        return self.attention.enter(states).unflatten(1, (3 * self.heads, -1)).chunk(3, dim=1)

    def transform(self, states: Tensor) -> Tensor:
        return self.feed_forward.leave(states, self.activation(self.feed_forward.enter(states)))


class Stack(nn.Module):
    def __init__(
        self, embed: Embedding, bias: DistanceBias, layers: Sequence[Layer], norm: nn.Module
    ) -> None:
        super().__init__()
        self.embed, self.bias, self.norm = embed, bias, norm
        self.layers = cast(Sequence[Layer], nn.ModuleList(layers))


class EncoderStep(nn.Module):
    """Encodes sentences, and computes every decoder layer's cross-attention keys and values once."""

    def __init__(self, stack: Stack, keys_and_values: Sequence[nn.Module]) -> None:
        super().__init__()
        self.stack, self.keys_and_values = stack, nn.ModuleList(keys_and_values)

    def forward(self, tokens: Tensor, positions: Tensor, cell_of_row: Tensor, row_of_cell: Tensor) -> Tensor:
        """Tokens [N] and positions [B, X], -1 for padding, to [N, 2 * decoder layers, H * D]."""
        grid = Grid(cell_of_row, row_of_cell)
        states = self.stack.embed(tokens, positions.flatten().index_select(0, cell_of_row))
        bias = self.stack.bias(positions, positions.unsqueeze(1))
        for layer in self.stack.layers:
            queries, keys, values = map(grid.spread, layer.queries_keys_values(states))
            weights = (queries @ keys.transpose(2, 3) + bias).softmax(-1)
            states = layer.transform(layer.attention.leave(states, grid.collect(weights @ values)))
        states = self.stack.norm(states)
        return torch.stack([project(states) for project in self.keys_and_values], dim=1)


class DecoderStep(nn.Module):
    """Feeds new tokens to the decoder. Which earlier tokens each one sees is an input, so the same call
    advances beams, forces a prefix or scores a whole sentence."""

    def __init__(self, stack: Stack, weight: Tensor, bias: Tensor) -> None:
        """`weight` [V, W] and `bias` [V] give the logits; a bias of HIDDEN bans a token."""
        super().__init__()
        spare = -len(bias) % _BLOCK + max(0, CANDIDATES * _BLOCK - len(bias)) // _BLOCK * _BLOCK
        heads = stack.layers[0].heads
        self.shape = Shape(len(stack.layers), heads, stack.layers[0].attention.outward.in_features // heads)
        self.stack = stack
        self.logits = linear(
            functional.pad(weight, (0, 0, 0, spare)), functional.pad(bias, (0, spare), value=HIDDEN)
        )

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
        seen         [B, Q, S + Q]   the position of the key in each slot and new cell, or -1 to hide it
        source_bias  [B, 1, 1, X]    HIDDEN on padding
        predicting   [M]             the rows whose next token is wanted
        past         [B, H, S, D]    keys and values, layer by layer
        source       [B, H, X, D]    the same, from the encoder

        Gives the outputs that `nmt.engine.network.StepOutput` names.
        """
        grid = Grid(cell_of_row, row_of_cell)
        states = self.stack.embed(tokens, positions.flatten().index_select(0, cell_of_row))
        bias = self.stack.bias(positions, seen)
        new, attention = [], []
        for depth, layer in enumerate(self.stack.layers):
            assert layer.cross_attention
            queries, keys, values = layer.queries_keys_values(states)
            new += [keys, values]
            queries, past_keys, past_values = grid.spread(queries), past[2 * depth], past[2 * depth + 1]
            # Past and new keys stay apart: joining them would copy the whole cache at every step.
            scores = torch.cat([queries @ k.transpose(2, 3) for k in (past_keys, grid.spread(keys))], dim=3)
            on_past, on_new = (
                (scores + bias).softmax(-1).split([past_keys.shape[2], positions.shape[1]], dim=3)
            )
            states = layer.attention.leave(
                states, grid.collect(on_past @ past_values + on_new @ grid.spread(values))
            )

            queries = grid.spread(layer.cross_attention.enter(states).unflatten(1, (layer.heads, -1)))
            weights = (queries @ source[2 * depth].transpose(2, 3) + source_bias).softmax(-1)
            attention.append(weights)
            states = layer.transform(
                layer.cross_attention.leave(states, grid.collect(weights @ source[2 * depth + 1]))
            )

        states = self.stack.norm(states)
        log_probs = self.logits(states.index_select(0, predicting)).log_softmax(-1)
        return torch.stack(new, dim=1), torch.cat(attention, dim=1), states, log_probs, *_best(log_probs)


def _best(log_probs: Tensor) -> tuple[Tensor, Tensor]:
    """The top candidates and their ids. They lie in the blocks with the highest peaks, which are found
    several times faster than by ranking the whole vocabulary."""
    blocks = log_probs.unflatten(1, (log_probs.shape[1] // _BLOCK, _BLOCK))
    best_blocks = blocks.amax(2).topk(CANDIDATES).indices
    ids = (best_blocks.unsqueeze(2) * _BLOCK + torch.arange(_BLOCK, device=log_probs.device)).flatten(1)
    best = log_probs.gather(1, ids).topk(CANDIDATES)
    return best.values, ids.gather(1, best.indices)
