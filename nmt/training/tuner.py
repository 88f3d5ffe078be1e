"""The process that trains an adapter: `python -m nmt.training.tuner ORDER`, or the same under `torchrun`.

It prints the share of its steps that is done.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import safetensors.torch
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn

from nmt.steps.adapter import attach, learned
from nmt.steps.loading import load_steps
from nmt.subprocesses import run_child
from nmt.training.anchoring import Anchored
from nmt.training.batches import Sample, in_batches, shuffled_batches
from nmt.training.forcing import Forcing
from nmt.training.loop import adam, once_through, train
from nmt.training.recipe import Order

_STRENGTHS = (1.0, 0.75, 0.5, 0.3)


def tune(order: Order, progress: Callable[[float], object] = lambda share: None) -> None:
    frozen_alike = DistributedDataParallelKwargs(broadcast_buffers=False)
    accelerator = Accelerator(cpu=order.device == "cpu", kwargs_handlers=[frozen_alike])
    torch.manual_seed(0)
    steps, recipe = load_steps(Path(order.checkpoint)), order.recipe
    attached = attach(*steps, recipe.rank, safetensors.torch.load_file(order.start) if order.start else {})
    batches = shuffled_batches(order.samples, recipe.batch_tokens, recipe.epochs)
    report = accelerator.on_main_process(lambda done, total: progress(done / total))
    model = (Anchored if recipe.anchored else Forcing)(*steps).to(accelerator.device)
    if isinstance(model, Anchored):
        for batch in in_batches(order.samples, recipe.batch_tokens):
            model.anchor(batch)
    before = {weight: weight.detach().clone() for weight in model.parameters() if weight.requires_grad}
    train(accelerator, model, adam(model), once_through(accelerator, batches, recipe.rate, report))
    accelerator.end_training()
    if accelerator.is_main_process:
        strength = _step_back(model, before, in_batches(order.checks, recipe.batch_tokens))
        safetensors.torch.save_file(learned(attached), order.adapter, {"strength": str(strength)})


@torch.no_grad()
def _step_back(
    model: Forcing, before: Mapping[nn.Parameter, Tensor], checks: Sequence[Sequence[Sample]]
) -> float:
    """Undo more and more of the change, as long as that lowers the loss. Gives the share that is left.

    It mends a rate that is too high for this model, or a text that was too small to learn so hard.
    """
    after = {weight: weight.clone() for weight in before}

    def keep(share: float) -> None:
        for weight, start in before.items():
            weight.copy_(start.lerp(after[weight], share))

    best, lowest = 1.0, float("inf")
    for share in _STRENGTHS:
        keep(share)
        if (loss := sum(model.token_losses(batch).sum().item() for batch in checks)) >= lowest:
            break
        best, lowest = share, loss
    keep(best)
    return best


if __name__ == "__main__":
    run_child(lambda path: tune(Order.read(Path(path)), lambda share: print(share, flush=True)))
