"""One run of `tashih train`, in one process of those that `torchrun` may have started."""

import math
import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict
from typing import Any

import safetensors.torch
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from nmt.errors import ModelError
from nmt.models.compiled import Manifest, marian_pieces
from nmt.models.known_sentences import garbled_example
from nmt.pretraining.beginning import begin, blaming
from nmt.pretraining.corpus import Batches, Corpus
from nmt.pretraining.course import Course
from nmt.pretraining.folder import (
    CHECKPOINT_FILE,
    CONFIG_FILE,
    GENERATION_FILE,
    RECORD_FILE,
    WEIGHTS_FILE,
    RunFolder,
)
from nmt.pretraining.history import Budget, Check, History
from nmt.pretraining.learner import Learner
from nmt.pretraining.plan import Plan
from nmt.pretraining.trial import on_trial
from nmt.steps.loading import read_weights
from nmt.training.loop import adam, train

Watcher = Callable[[History], object]


def run(
    corpus: Corpus, plan: Plan, budget: Budget, folder: RunFolder, device: str, precision: str, watch: Watcher
) -> None:
    """Goes on from the folder's checkpoint, if any. The first process calls `watch` after each check."""
    # Adam's averages for rare tokens decay into numbers that a CPU computes a hundred times slower.
    torch.set_flush_denormal(True)
    accelerator = _accelerator(device, precision)
    first, settings = accelerator.is_main_process, plan.settings(corpus)
    beginning = begin(corpus, plan) if first and not folder.has(CHECKPOINT_FILE) else None
    with folder.held() if first else nullcontext():
        if beginning:
            folder.write(RECORD_FILE, {"settings": settings})
            for name, content in beginning.files.items():
                folder.write(name, content)
            _save(folder, beginning.learner, adam(beginning.learner), History())
        accelerator.wait_for_everyone()
        with blaming(f"cannot resume from {folder.path / CHECKPOINT_FILE}"):
            learner, optimiser, history = _restored(folder, accelerator.device)
        manifest = Manifest.of(learner.config, learner.decoder.shape, *marian_pieces(folder.path))
        dialect = manifest.dialect(folder.path, plan.pair)
        batches = Batches(dialect, plan.preset.batch_tokens)
        course = Course(accelerator, learner, corpus, batches, plan.pace, budget, history)

        @accelerator.on_main_process
        def checked() -> None:
            if history.best is history.checks[-1]:
                folder.write(WEIGHTS_FILE, safetensors.torch.save(learner.weights(), {"format": "pt"}))
            _save(folder, learner, optimiser, history)
            watch(history)

        train(accelerator, learner, optimiser, course.steps(checked))
        accelerator.wait_for_everyone()
        course.learner = Learner(learner.config, read_weights(folder.path)).to(accelerator.device)
        outcome = _outcome(course)
        if first:
            with on_trial(folder.path, learner.config, plan.pair) as translator:
                outcome["garbles"] = garbled_example(translator)
            folder.write(RECORD_FILE, {"settings": settings} | outcome)
            folder.write(GENERATION_FILE, _generation(manifest))
            folder.write(CONFIG_FILE, learner.config)
            (folder.path / CHECKPOINT_FILE).unlink()
    accelerator.end_training()


def _accelerator(device: str, precision: str) -> Accelerator:
    on_gpu = device != "cpu" and torch.cuda.is_available()
    if not on_gpu and device not in ("auto", "cpu"):
        raise ModelError(f"cannot use the device {device}: set TASHIH_DEVICE=cpu")
    if not on_gpu and precision == "fp16":
        raise ModelError("--precision fp16 needs a GPU")
    if ":" in device:
        os.environ["ACCELERATE_TORCH_DEVICE"] = device
    if precision == "auto" and on_gpu:
        precision = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    elif precision == "auto":
        # Other CPUs are slower in 16 bits.
        precision = "bf16" if torch.cpu.get_capabilities().get("amx_bf16") else "fp32"
    return Accelerator(
        cpu=not on_gpu,
        mixed_precision="no" if precision == "fp32" else precision,
        kwargs_handlers=[DistributedDataParallelKwargs(broadcast_buffers=False)],
    )


def _save(folder: RunFolder, learner: Learner, optimiser: torch.optim.Optimizer, history: History) -> None:
    state = {
        "config": learner.config,
        "weights": learner.weights(),
        "optimiser": optimiser.state_dict(),
        "history": asdict(history) | {"checks": list(map(tuple, history.checks))},
    }
    with folder.writing(CHECKPOINT_FILE) as stream:
        torch.save(state, stream)


def _restored(folder: RunFolder, device: torch.device) -> tuple[Learner, torch.optim.Optimizer, History]:
    state = torch.load(folder.path / CHECKPOINT_FILE, map_location="cpu", weights_only=True)
    learner = Learner(state["config"], state["weights"]).to(device)
    optimiser, history = adam(learner), state["history"]
    optimiser.load_state_dict(state["optimiser"])
    return learner, optimiser, History(**history | {"checks": [Check(*one) for one in history["checks"]]})


def _generation(manifest: Manifest) -> dict[str, Any]:
    """For transformers, which would otherwise stop at 20 tokens."""
    return {
        "decoder_start_token_id": manifest.start,
        "pad_token_id": manifest.start,
        "bad_words_ids": [[manifest.start]],
        "eos_token_id": manifest.end,
        "max_length": manifest.max_length,
        "num_beams": 4,
    }


def _outcome(course: Course) -> dict[str, Any]:
    history = course.history
    return {
        "pairs": {part: len(getattr(course.corpus, part)) for part in ("training", "validation", "test")}
        | {"unused": course.corpus.unused, "synthetic": course.corpus.synthetic},
        "parameters": sum(weight.numel() for weight in course.learner.parameters() if weight.requires_grad),
        "processes": course.accelerator.num_processes,
        "precision": course.accelerator.mixed_precision.replace("no", "fp32"),
        "stopped_by": "budget" if history.spent(course.budget) >= 1 else "patience",
        "best_step": history.best.step,
        "perplexity": {
            "validation": history.best.perplexity,
            "test": math.exp(course.loss(course.corpus.test)),
        },
        "checks": [check._asdict() for check in history.checks],
    }
