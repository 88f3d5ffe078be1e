"""The training loop. Under `torchrun`, accelerate averages the processes' gradients."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import torch
from accelerate import Accelerator
from torch import nn

from nmt.training.batches import Sample

Step = tuple[Sequence[Sample], float]
"""This process's batch, and the learning rate."""
_WARM_UP = 0.1


def adam(model: nn.Module) -> torch.optim.Optimizer:
    learning = [weight for weight in model.parameters() if weight.requires_grad]
    return torch.optim.AdamW(learning, betas=(0.9, 0.98), weight_decay=0, fused=True)


def train(
    accelerator: Accelerator, model: nn.Module, optimiser: torch.optim.Optimizer, steps: Iterable[Step]
) -> None:
    """`model(batch)` is the loss. A step is asked for once the one before it is made."""
    model, optimiser = accelerator.prepare(model.train(), optimiser)
    (group,) = optimiser.param_groups
    for batch, rate in steps:
        group["lr"] = rate
        accelerator.backward(model(batch))
        accelerator.clip_grad_norm_(group["params"], 1.0)
        optimiser.step()
        optimiser.zero_grad()
    model.eval()


def once_through(
    accelerator: Accelerator,
    batches: Sequence[Sequence[Sample]],
    rate: float,
    progress: Callable[[int, int], object],
) -> Iterator[Step]:
    """This process's share. The rate rises to `rate`, then falls in a straight line to nothing."""
    processes = accelerator.num_processes
    steps = len(batches) // processes
    for step in range(steps):
        height = min((step + 1) / (_WARM_UP * steps + 1), (1 - step / steps) / (1 - _WARM_UP))
        yield batches[step * processes + accelerator.process_index], rate * height
        progress(step + 1, steps)
