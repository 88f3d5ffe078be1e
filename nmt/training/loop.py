"""The training loop. Under `torchrun`, accelerate gives each process its share of the batches."""

from collections.abc import Callable, Sequence

import torch
from accelerate import Accelerator
from torch import nn

from nmt.training.batches import Sample

_WARM_UP = 0.1


def train(
    accelerator: Accelerator,
    model: nn.Module,
    batches: Sequence[Sequence[Sample]],
    rate: float,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> None:
    """`model(batch)` is the loss. The rate rises to `rate`, then falls in a straight line to nothing."""
    processes = accelerator.num_processes
    steps = len(batches) // processes
    learning = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(learning, rate, betas=(0.9, 0.98), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps + 1), (1 - step / steps) / (1 - _WARM_UP))
    )
    model, optimiser = accelerator.prepare(model.train(), optimiser)
    for step in range(steps):
        accelerator.backward(model(batches[step * processes + accelerator.process_index]))
        accelerator.clip_grad_norm_(learning, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        progress(step + 1, steps)
    model.eval()
