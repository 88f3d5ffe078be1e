"""The compiled int8 graphs, on the CPU."""

import threading
from functools import cache, partial
from pathlib import Path

import numpy as np
import onnxruntime

from nmt.engine.network import Floats, Ints, Rows, Shape, StepOutput

ENCODER_FILE, DECODER_FILE = "encoder.onnx", "decoder.onnx"


class Cpu:
    batch_sentences = 32
    batch_tokens = 1024

    def __init__(self, folder: Path, shape: Shape, cores: int) -> None:
        # Past these counts, threads mostly wait for memory or for the interpreter.
        self.workers, self._quick_threads = min(cores, 8), min(cores, 4)
        self._load = cache(partial(OnnxNetwork, folder, shape))
        self._lock = threading.Lock()

    def quick(self) -> "OnnxNetwork":
        with self._lock:
            return self._load(self._quick_threads)

    def thrifty(self) -> "OnnxNetwork":
        with self._lock:
            return self._load(1)


class OnnxNetwork:
    def __init__(self, folder: Path, shape: Shape, threads: int) -> None:
        self.shape = shape
        self._encoder = _session(folder / ENCODER_FILE, threads, runs_again_soon=False)
        self._decoder = _session(folder / DECODER_FILE, threads, runs_again_soon=True)
        self._decoder_inputs = [argument.name for argument in self._decoder.get_inputs()]

    def encode(self, rows: Rows) -> Floats:
        return self._encoder.run(None, rows._asdict())[0]

    def decode(
        self, rows: Rows, seen: Ints, source_bias: Floats, predicting: Ints, past: Floats, source: Floats
    ) -> StepOutput:
        inputs = (*rows, seen, source_bias, predicting, *past, *source)
        return StepOutput(
            *self._decoder.run(StepOutput._fields, dict(zip(self._decoder_inputs, inputs, strict=True)))
        )

    def zeros(self, *shape: int) -> Floats:
        return np.zeros(shape, np.float32)

    def fetch(self, array: Floats) -> Floats:
        return array


def _session(path: Path, threads: int, runs_again_soon: bool) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # A plan of memory is made for one set of shapes, and ours change at every step.
    options.enable_mem_pattern = False
    # Without VNNI, products of unsigned and signed bytes saturate; this makes the weights unsigned there.
    options.add_session_config_entry("session.x64quantprecision", "1")
    # Idle threads that spin would take the cores from the other session.
    options.add_session_config_entry("session.force_spinning_stop", "0" if runs_again_soon else "1")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
