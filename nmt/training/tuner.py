"""The process that trains an adapter: `python -m nmt.training.tuner ORDER`, or the same under `torchrun`.

It prints the share of its steps that is done.
"""

from collections.abc import Callable
from pathlib import Path

import safetensors.torch
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from nmt.steps.adapter import attach, learned
from nmt.steps.loading import load_steps
from nmt.subprocesses import run_child
from nmt.training.batches import shuffled_batches
from nmt.training.forcing import Forcing
from nmt.training.loop import train
from nmt.training.recipe import Order


def tune(order: Order, progress: Callable[[float], object] = lambda share: None) -> None:
    frozen_alike = DistributedDataParallelKwargs(broadcast_buffers=False)
    accelerator = Accelerator(cpu=order.device == "cpu", kwargs_handlers=[frozen_alike])
    torch.manual_seed(0)
    steps, recipe = load_steps(Path(order.checkpoint)), order.recipe
    attached = attach(*steps, recipe.rank, safetensors.torch.load_file(order.start) if order.start else {})
    batches = shuffled_batches(order.samples, recipe.batch_tokens, recipe.epochs)
    report = accelerator.on_main_process(lambda done, total: progress(done / total))
    train(accelerator, Forcing(*steps), batches, recipe.rate, report)
    if accelerator.is_main_process:
        safetensors.torch.save_file(learned(attached), order.adapter)
    accelerator.end_training()


if __name__ == "__main__":
    run_child(lambda path: tune(Order.read(Path(path)), lambda share: print(share, flush=True)))
