"""Compiling a tuned model: the base's graphs with other weights, which is many times quicker than export."""

import shutil
from pathlib import Path

from nmt.engine.cpu import ENCODER_FILE, FEW_ROWS_FILE, MANY_ROWS_FILE
from nmt.models.cache import run_compiler


def compile_tuned(checkpoint: Path, compiled_base: Path, adapter: Path, folder: Path, _device: str) -> None:
    print("merging the weights", flush=True)
    # Imported here so that the stage is on show while torch loads.
    from nmt.steps.export import replace_matrices
    from nmt.steps.loading import load_steps

    for graph in ENCODER_FILE, FEW_ROWS_FILE, MANY_ROWS_FILE:
        for file in compiled_base.glob(f"{graph}*"):
            shutil.copyfile(file, folder / file.name)
    encoder, decoder = load_steps(checkpoint, adapter)
    replace_matrices(encoder, folder / ENCODER_FILE)
    replace_matrices(decoder, folder / FEW_ROWS_FILE, folder / MANY_ROWS_FILE)


if __name__ == "__main__":
    run_compiler(compile_tuned)
