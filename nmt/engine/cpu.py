"""The compiled int8 graphs, on the CPU."""

import threading
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from onnxruntime import InferenceSession, SessionOptions

from nmt.engine.network import Floats, Ints, Rows, Shape, StepOutput

ENCODER_FILE, PROBE_FILE = "encoder.onnx", "probe.onnx"
FEW_ROWS_FILE, MANY_ROWS_FILE = "decoder.onnx", "decoder-many-rows.onnx"
PROBE_SHAPE = (4, 64)


class Cpu:
    batch_tokens = 512

    def __init__(self, folder: Path, shape: Shape, cores: int) -> None:
        # Past these counts, threads mostly wait for memory or for the interpreter.
        self.workers, self._quick_threads = min(cores, 8), min(cores, 4)
        tables = {file.name: np.asarray(np.load(file, mmap_mode="r")) for file in folder.glob("*.npy")}
        saturates = _saturates(folder / PROBE_FILE)
        # One thread: those of a second session would spin against the decoder's.
        encoder = _Graph(folder / ENCODER_FILE, tables, 1, saturates)
        self._load = cache(
            lambda file, threads: OnnxNetwork(
                shape, encoder, _Graph(folder / file, tables, threads, saturates)
            )
        )
        self._lock = threading.Lock()

    def quick(self) -> "OnnxNetwork":
        with self._lock:
            return self._load(FEW_ROWS_FILE, self._quick_threads)

    def thrifty(self) -> "OnnxNetwork":
        with self._lock:
            return self._load(MANY_ROWS_FILE, 1)


class OnnxNetwork:
    def __init__(self, shape: Shape, encoder: "_Graph", decoder: "_Graph") -> None:
        self.shape, self._encoder, self._decoder = shape, encoder, decoder

    def encode(self, rows: Rows) -> Floats:
        return self._encoder(*rows)[0]

    def decode(
        self,
        rows: Rows,
        seen: Ints,
        source_bias: Floats,
        predicting: Ints,
        past: list[Floats],
        source: list[Floats],
    ) -> StepOutput:
        count = len(rows.tokens)
        if count % 2:
            # Rows are multiplied in twos, and one left over is rounded differently.
            tokens, cells = (
                np.concatenate([column, column[:1]]) for column in (rows.tokens, rows.cell_of_row)
            )
            rows = Rows(tokens, rows.positions, cells, rows.row_of_cell)
        projections, attention, states, *predictions = self._decoder(
            *rows, seen, source_bias, predicting, *past, *source
        )
        return StepOutput(projections[:count], attention, states[:count], *predictions)

    def zeros(self, *shape: int) -> Floats:
        return np.zeros(shape, np.float32)

    def fetch(self, array: Floats) -> Floats:
        return array


class _Graph:
    def __init__(self, path: Path, tables: Mapping[str, np.ndarray], threads: int, saturates: bool) -> None:
        options = SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # A plan of memory is made for one set of shapes, and ours change at every step.
        options.enable_mem_pattern = False
        # This makes the weights unsigned, which is exact everywhere but slower.
        options.add_session_config_entry("session.x64quantprecision", "1" if saturates else "0")
        self._session = InferenceSession(path, options, ["CPUExecutionProvider"])
        names = [argument.name for argument in self._session.get_inputs()]
        self._tables = {name: tables[name] for name in names if name in tables}
        self._arguments = [name for name in names if name not in tables]

    def __call__(self, *arguments: object) -> list[Any]:
        return self._session.run(None, dict(zip(self._arguments, arguments, strict=True), **self._tables))


def _saturates(probe: Path) -> bool:
    """Whether this processor clips sums of unsigned times signed bytes, as x86 without VNNI does."""
    (product,) = _Graph(probe, {}, threads=1, saturates=False)(np.ones(PROBE_SHAPE, np.float32))
    return not np.allclose(product, PROBE_SHAPE[1], rtol=1e-3)
