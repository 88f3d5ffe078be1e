"""What a retraining will take, worked out before it starts."""

import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from nmt.models.compiled import Manifest

_MB = 1 << 20
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_GPU_FLOPS = 5e12
"""Of a small GPU. It has not been measured."""
_STARTING_FLOPS = 3e12
"""Loading torch and compiling, as so much arithmetic on one core."""
_SEARCH_COST = 7
"""Of translating a token, against training on it once."""


class Estimate(NamedTuple):
    memory_bytes: int
    disk_bytes: int
    seconds: float


def estimate(
    manifest: Manifest, trained_tokens: int, translated_tokens: int, cores: int, processes: int, on_gpu: bool
) -> Estimate:
    """Tokens are of both sides, and the trained ones count once for each epoch."""
    _, heads, head_size = manifest.shape
    matrices, table = manifest.matrix_weights, len(manifest.target_pieces) * heads * head_size
    # Each token passes one side's matrices, forwards and backwards; target tokens pass the table too.
    flops = (2 * matrices + 1.2 * table) * (trained_tokens + _SEARCH_COST * translated_tokens / 4)
    core = _flops_of_a_core()
    return Estimate(
        memory_bytes=400 * _MB + processes * (600 * _MB + 7 * (matrices + table)),
        disk_bytes=20 * _MB + 2 * (matrices + table),
        seconds=_STARTING_FLOPS / core + flops / (_GPU_FLOPS if on_gpu else 0.65 * core * min(cores, 8)),
    )


def free_memory() -> int:
    """psutil sees the whole machine, even from inside a container."""
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else "max"
    return min(psutil.virtual_memory().available, int(limit) if limit.isdecimal() else sys.maxsize)


def _flops_of_a_core() -> float:
    square, rounds = np.ones((512, 512), np.float32), 20
    with threadpool_limits(1, "blas"):
        start = time.thread_time()
        for _ in range(rounds):
            square @ square
        return 2 * 512**3 * rounds / max(time.thread_time() - start, 0.01)
