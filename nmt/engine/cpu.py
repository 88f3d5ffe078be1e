"""The compiled int8 graphs, on the CPU."""

import threading
from functools import cache

import numpy as np

from nmt.engine.graphs import Graph, Graphs
from nmt.engine.network import Floats, Ints, Rows, Shape, StepOutput

ENCODER_FILE = "encoder.onnx"
FEW_ROWS_FILE, MANY_ROWS_FILE = "decoder.onnx", "decoder-many-rows.onnx"


class Cpu:
    batch_tokens = 384

    def __init__(self, graphs: Graphs, shape: Shape, cores: int) -> None:
        # Past these counts, threads mostly wait for memory or for the interpreter.
        self.workers, self._quick_threads = min(cores, 8), min(cores, 4)
        # One thread: those of a second session would spin against the decoder's.
        encoder = cache(lambda: graphs.open(ENCODER_FILE))
        self._load = cache(lambda file, threads: OnnxNetwork(shape, encoder(), graphs.open(file, threads)))
        self._lock = threading.Lock()

    def quick(self) -> "OnnxNetwork":
        with self._lock:
            return self._load(FEW_ROWS_FILE, self._quick_threads)

    def thrifty(self) -> "OnnxNetwork":
        with self._lock:
            return self._load(MANY_ROWS_FILE, 1)


class OnnxNetwork:
    def __init__(self, shape: Shape, encoder: Graph, decoder: Graph) -> None:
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
        return StepOutput(*self._decoder(*rows, seen, source_bias, predicting, *past, *source))

    def zeros(self, *shape: int) -> Floats:
        return np.zeros(shape, np.float32)

    def fetch(self, array: Floats) -> Floats:
        return array
