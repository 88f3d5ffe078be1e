"""What the search needs of a model, wherever it runs."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
DeviceArray = Any
"""A NumPy array or a torch tensor: too large to move at each step, and used only by indexing."""


class Shape(NamedTuple):
    """Of the decoder."""

    layers: int
    heads: int
    head_size: int


class Rows(NamedTuple):
    """The tokens of one call. `nmt.steps.transformer` explains rows and cells."""

    tokens: Ints
    positions: Ints
    cell_of_row: Ints
    row_of_cell: Ints

    @classmethod
    def of(cls, tokens: Ints, positions: Ints) -> "Rows":
        """From two [B, Q] grids; a position of -1 marks an empty cell."""
        filled = positions >= 0
        row_of_cell = np.maximum(filled.cumsum() - 1, 0).reshape(filled.shape)
        return cls(tokens[filled], positions, filled.ravel().nonzero()[0], row_of_cell)


class StepOutput(NamedTuple):
    projections: DeviceArray
    """[N, layers * 3 * H * D]: self-attention's queries, keys and values."""
    attention: Floats
    """[B, layers * H, Q, X]: cross-attention."""
    states: DeviceArray
    """[N, W]: what the output layer reads."""
    logits: DeviceArray
    """[M, V], which on the CPU are rough: within about 0.3."""
    normaliser: Floats
    """[M, 1]: a logit less this is a log-probability."""
    best_log_probs: Floats
    """[M, CANDIDATES], best first."""
    best_tokens: Ints


class Network(Protocol):
    shape: Shape

    def encode(self, rows: Rows) -> DeviceArray:
        """[N, layers * 2 * H * D]: cross-attention's keys and values."""

    def decode(
        self,
        rows: Rows,
        seen: Ints,
        source_bias: Floats,
        predicting: Ints,
        past: list[DeviceArray],
        source: list[DeviceArray],
    ) -> StepOutput: ...

    def zeros(self, *shape: int) -> DeviceArray: ...

    def fetch(self, array: DeviceArray) -> Floats: ...


class Device(Protocol):
    """A model on some hardware, and how that hardware is best kept busy."""

    workers: int
    """How many batches can run side by side."""
    batch_tokens: int
    """Source tokens, padding included, in a batch of a server that has to stay small."""

    def quick(self) -> Network:
        """The network that finishes one batch soonest."""

    def thrifty(self) -> Network:
        """The network that does most when every worker runs it."""
