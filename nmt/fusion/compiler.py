"""Compiling a gate's weights to ONNX: `python -m nmt.fusion.compiler WEIGHTS FOLDER DEVICE`."""

from pathlib import Path

from nmt.fusion.evidence import FEATURES, SLOTS
from nmt.fusion.served_gate import GRAPH_FILE
from nmt.models.cache import run_compiler


def compile_gate(weights: Path, folder: Path, _device: str) -> None:
    print("compiling the gate", flush=True)
    # Imported here so that the stage is on show while torch loads.
    import torch

    from nmt.fusion.gates import load_gate
    from nmt.steps.export import write_graph

    rows = {0: torch.export.Dim.DYNAMIC}
    inputs = {
        "features": (torch.zeros(3, SLOTS, len(FEATURES)), rows),
        "log_probs": (torch.zeros(3, SLOTS + 1), rows),
    }
    write_graph(load_gate(weights), inputs, ["fused"], folder / GRAPH_FILE)


if __name__ == "__main__":
    run_compiler(compile_gate)
