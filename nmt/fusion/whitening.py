"""Making decoder states comparable. Raw ones all point much the same way, so their cosines say little."""

import io
import zlib
from pathlib import Path
from typing import Self

import numpy as np

from nmt.engine.dialect import Dialect
from nmt.engine.network import Floats
from nmt.engine.scheduler import Scheduler
from nmt.models.checksums import remembered

KEY_SCALE = 400
"""A whitened state times this fits in signed bytes."""
_DIMENSIONS = 256
_SENTENCES, _SENTENCE_TOKENS = 150, 28


class Whitening:
    """Standardises a state, keeps its principal components at equal variance, and scales it to length one."""

    def __init__(self, matrix: Floats) -> None:
        """Its last row is the offset."""
        self.matrix, self.dimensions, self.checksum = matrix, matrix.shape[1], zlib.crc32(matrix.tobytes())

    def __call__(self, states: Floats) -> Floats:
        whitened = states @ self.matrix[:-1] + self.matrix[-1]
        return whitened / np.sqrt((whitened * whitened).sum(1, keepdims=True))

    @classmethod
    def of(cls, states: Floats) -> Self:
        mean, spread = states.mean(0), states.std(0) + 1e-9
        variances, directions = np.linalg.eigh(np.cov(((states - mean) / spread).T))
        matrix = (directions / np.sqrt(variances.clip(1e-4)))[:, -_DIMENSIONS:] / spread[:, None]
        return cls(np.vstack([matrix, -mean @ matrix]).astype(np.float32))

    @classmethod
    def cached(cls, file: Path, dialect: Dialect, scheduler: Scheduler) -> Self:
        def fitted() -> bytes:
            np.save(stream := io.BytesIO(), cls._fitted(dialect, scheduler).matrix)
            return stream.getvalue()

        return cls(np.load(io.BytesIO(remembered(file, fitted))))

    @classmethod
    def _fitted(cls, dialect: Dialect, scheduler: Scheduler) -> Self:
        """Fitted to the model's states on random tokens, the common ones more often. That finds neighbours
        as well as fitting to real text does, and needs none."""
        draw = np.random.default_rng(0)
        sides = [
            np.array(ids)[(len(ids) ** draw.random((_SENTENCES, _SENTENCE_TOKENS))).astype(int) - 1].tolist()
            for ids in (dialect.source.by_frequency(), dialect.target.by_frequency())
        ]
        tasks = [
            task
            for source, target in zip(*sides, strict=True)
            if (task := dialect.reading(source, target, ()))
        ]
        readings = dict(scheduler.read(tasks, urgent=True))
        return cls.of(np.concatenate([readings[index].predictions.states for index in range(len(tasks))]))
