"""Running the ONNX graphs of a compiled folder."""

from pathlib import Path
from typing import Any

import numpy as np
from onnxruntime import InferenceSession, SessionOptions


class Graph:
    """Called with its inputs in order, apart from the tables, which it supplies itself."""

    def __init__(self, session: InferenceSession, tables: dict[str, np.ndarray]) -> None:
        self._session = session
        names = [argument.name for argument in session.get_inputs()]
        self._tables = {name: tables[name] for name in names if name in tables}
        self._arguments = [name for name in names if name not in tables]

    def __call__(self, *arguments: object) -> list[Any]:
        return self._session.run(None, dict(zip(self._arguments, arguments, strict=True), **self._tables))


class Graphs:
    """A folder's graphs share its tables of tokens, each mapped into memory once."""

    def __init__(self, folder: Path, tables: Path | None = None) -> None:
        """`tables` is their folder, if it is another."""
        self._folder, files = folder, (tables or folder).glob("*.npy")
        self._tables = {file.name: np.asarray(np.load(file, mmap_mode="r")) for file in files}

    def open(self, file: str, threads: int = 1) -> Graph:
        options = SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # A plan of memory is made for one set of shapes, and ours change at every step.
        options.enable_mem_pattern = False
        # Long enough to span two steps of a search, and no longer: other work may want the core.
        options.add_session_config_entry("session.intra_op.spin_duration_us", "1500")
        return Graph(InferenceSession(self._folder / file, options, ["CPUExecutionProvider"]), self._tables)
