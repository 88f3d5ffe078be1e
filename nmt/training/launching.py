"""Starting the training process, or one for each GPU."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from safetensors import safe_open

from nmt.errors import ModelError
from nmt.subprocesses import Child, ChildFailed
from nmt.training.recipe import Order

_TUNER = "nmt.training.tuner"


def launch(order: Order, processes: int, progress: Callable[[float], object]) -> float:
    """Gives the share of the change that was kept."""
    file = Path(order.adapter).with_name("order.json")
    torchrun = [
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        f"--nproc-per-node={processes}",
        "-m",
    ]
    order.write(file)
    try:
        command = [*torchrun, _TUNER] if processes > 1 else [_TUNER]
        for line in Child(*command, str(file), environment=_environment(order.device)).lines():
            # Libraries print too.
            with suppress(ValueError):
                progress(float(line))
    except ChildFailed as cause:
        raise ModelError(f"training failed: {cause}") from None
    finally:
        file.unlink(missing_ok=True)
    with safe_open(order.adapter, "numpy") as adapter:
        return float(adapter.metadata()["strength"])


def processes_for(device: str) -> int:
    if device != "cuda":
        return 1
    import torch

    return torch.cuda.device_count()


def _environment(device: str) -> dict[str, str]:
    # A thread that spins while its partner has been pushed aside by a translator's request only burns a core.
    environment = {"GOMP_SPINCOUNT": "20000", "PYTHONSAFEPATH": "1"} | dict(os.environ)
    return environment | ({"ACCELERATE_TORCH_DEVICE": device} if ":" in device else {})
