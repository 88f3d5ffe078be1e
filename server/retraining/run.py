"""The steps of a retraining, in order."""

import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from typing import Any, NamedTuple

from nmt.engine.search import SearchSettings
from nmt.errors import ModelError
from nmt.lm.catalog import default_language_model
from nmt.lm.reader import is_at_hand
from nmt.models.loading import usable_cores
from nmt.models.tuned import ADAPTER_FILE, halve_change
from nmt.training.estimate import estimate, free_memory
from nmt.training.general_text import GeneralText
from nmt.training.launching import launch, processes_for
from nmt.training.recipe import LIGHT_TER, Order, Recipe
from nmt.training.splitting import FEWEST_HELD_OUT, FEWEST_NEW, MOST_FOR_GATE, MOST_HELD_OUT
from server.models import Models
from server.retraining.changes import what_changed
from server.retraining.clock import Clock, Stage
from server.retraining.experts import refit_gate, try_language_model
from server.retraining.hindsight import Case, as_it_stood
from server.retraining.judging import Trial, Verdict, judge, translate_general, try_system
from server.retraining.material import MOST_NEW, Material, Stock, choose, samples_of, take_stock
from server.retraining.options import RetrainOptions
from server.system import System, Tuning
from server.usecases.translation.systems import lm_to_serve, system_of, version_serving
from server.workspace import Workspace
from tmx.store.memories import language_model_of
from tmx.store.retraining.example_changes import Change
from tmx.store.retraining.jobs import Job
from tmx.store.retraining.versions import Learned, learned_by

_GB = 1e9
_GENTLER_TRIES = 2


class Outcome(NamedTuple):
    message: str
    report: dict[str, Any]
    version: dict[str, Any] | None = None
    """The one to promote, as the fields of a `Version` and of what it has `Learned`."""
    examples: Sequence[Change] = ()


class _Declined(Exception):
    """There is no point in training. The message says why."""


def retrain(workspace: Workspace, job: Job, clock: Clock) -> Outcome:
    options = RetrainOptions(**job.options)
    with closing(Models(workspace.settings, options.model, clock.aside)) as models:
        run = _Run(workspace, models, job, options, clock)
        try:
            return run.to_the_end()
        except _Declined as reason:
            return Outcome(f"Nothing was trained: {reason}.", run.report | {"outcome": "declined"})


class _Run:
    def __init__(
        self, workspace: Workspace, models: Models, job: Job, options: RetrainOptions, clock: Clock
    ) -> None:
        self._workspace, self._models, self._options, self._clock = workspace, models, options, clock
        self._memory, self._pair = job.memory, job.memory.pair
        self._folder = workspace.settings.tuned_models / job.folder
        self._parent = version_serving(workspace, models, job.memory)
        self._old = system_of(workspace, models, job.memory)
        self.report: dict[str, Any] = {
            "base": models.name(self._pair),
            "replaces": self._old.name,
            "notes": [],
        }

    def to_the_end(self) -> Outcome:
        store, models, parent = self._workspace.store, self._models, self._parent
        known = learned_by(store, parent) if parent else Learned()
        stock = take_stock(store, self._memory, known, self._options.synthetic_pairs(self._pair))
        general = self._options.general_text(self._pair)
        if len(stock.new) < FEWEST_NEW:
            raise _Declined(f"it takes {FEWEST_NEW} new segments, and {self._memory} has {len(stock.new)}")
        if not models.base(self._pair).can_be_tuned:
            name = models.name(self._pair)
            raise _Declined(f"only Marian and T5 models can be retrained, and {name} is of another kind")
        if not general.tested:
            self._note(
                f"General text was not rehearsed or tested: give some in {self._pair.source} with --general"
            )
        self._folder.mkdir(mode=0o700, parents=True)
        self._check_that_it_fits(stock)
        material = self._choose(stock, general)
        self._train(material)

        cases = as_it_stood(
            self._workspace, self._memory, stock, material.gate + material.held_out, self._folder
        )
        new = System(models, self._pair, tuning=Tuning(0, self._folder))
        earned = self._fit_experts(new, [cases[pair.id] for pair in material.gate])
        lm = lm_to_serve(language_model_of(store, self._memory), earned)
        held_out = [cases[pair.id] for pair in material.held_out]
        verdict, examples = self._judge(replace(new, lm=lm), held_out, general)

        self.report |= {
            "seconds": self._clock.seconds,
            "outcome": "kept" if verdict.objections else "promoted",
        }
        if verdict.objections:
            reasons = ", and ".join(verdict.objections)
            message = f"{self._old.name} stays in service. The new model was not promoted: {reasons}."
            return Outcome(message, self.report, examples=examples)
        self.report["again"] = len(stock.new) == MOST_NEW
        learned = Learned(
            {*known.trained_on, *(pair.id for pair in material.training)}, {pair.id for pair in material.gate}
        )
        version = {name: list(ids) for name, ids in learned._asdict().items()} | {
            "parent": parent and parent.number,
            "base": models.name(self._pair),
            "base_fingerprint": models.fingerprint(self._pair),
            "lm": earned,
        }
        return Outcome("It did better on the held-out post-edits.", self.report, version, examples)

    def _check_that_it_fits(self, stock: Stock) -> None:
        base = self._models.base(self._pair)
        samples = samples_of(
            ((pair.example, 1.0) for pair in stock.new), base.manifest.dialect(base.folder, self._pair)
        )
        tokens = sum(sample.tokens for sample in samples)
        trained = tokens + tokens * min(len(stock.synthetic), len(stock.new)) // len(stock.new)
        tested = min(2 * MOST_HELD_OUT + MOST_FOR_GATE, len(stock.new) // 2) / len(stock.new)
        needs = estimate(
            base.manifest,
            trained_tokens=trained * Recipe.for_tokens(trained).epochs,
            translated_tokens=int(tokens * (0.2 + 2 * tested)),
            cores=usable_cores(),
            processes=self._processes,
            on_gpu=base.device_name != "cpu",
        )
        self.report["estimate"] = needs._asdict()
        for need, free, what in (
            (needs.memory_bytes, free_memory(), "memory"),
            (needs.disk_bytes, shutil.disk_usage(self._folder).free, f"disk space in {self._folder.parent}"),
        ):
            if need > free:
                self.report["again"] = True
                raise _Declined(
                    f"it needs about {need / _GB:.1f} GB of {what}, and {free / _GB:.1f} GB is free"
                )
        if needs.seconds > 60 * self._options.minutes:
            raise _Declined(
                f"it would take about {needs.seconds / 60:.0f} minutes, and the limit is "
                f"{self._options.minutes:g}; raise it with --minutes"
            )
        self._clock.start(needs.seconds)

    def _choose(self, stock: Stock, general: GeneralText) -> Material:
        self._clock.at(Stage.CHOOSING)
        # A rough translation is enough to weigh a pair by.
        quick = Models(
            self._workspace.settings, self._options.model, self._clock.aside, SearchSettings(beam=1)
        )
        with closing(quick):
            material = choose(
                stock, general, quick.engine(self._pair), partial(self._clock.at, Stage.CHOOSING)
            )
            quick.unload(idle_seconds=0)
        self.report["set_aside"] = [
            {"entry": entry, "reason": why} for entry, why in material.set_aside.items()
        ]
        self.report["data"] = {
            "new": len(stock.new),
            "set_aside": len(material.set_aside),
            **{part: len(getattr(material, part)) for part in ("training", "gate", "held_out")},
            "rehearsed": material.rehearsed,
            "general": material.general,
            "synthetic": material.synthetic,
            "plain_ter": material.plain_ter,
        }
        if (usable := len(stock.new) - len(material.set_aside)) < FEWEST_NEW:
            faults = " and ".join(
                f"{count} as {why}" for why, count in Counter(material.set_aside.values()).items()
            )
            raise _Declined(
                f"it takes {FEWEST_NEW} new segments, and {usable} are left after setting aside {faults}"
            )
        if len(material.held_out) < FEWEST_HELD_OUT:
            raise _Declined(
                f"a fair test takes {FEWEST_HELD_OUT} segments without a near-duplicate, "
                f"and there are {len(material.held_out)}"
            )
        return material

    def _train(self, material: Material) -> None:
        self._clock.at(Stage.TRAINING)
        base, tokens = self._models.base(self._pair), sum(sample.tokens for sample in material.samples)
        _, heads, head_size = base.manifest.shape
        recipe = Recipe.for_tokens(tokens).for_width(heads * head_size)
        recipe = replace(recipe, anchored=material.plain_ter < LIGHT_TER)
        start = self._clock.seconds
        order = Order(
            checkpoint=str(base.checkpoint.fetch()),
            start=str(self._old.tuning.folder / ADAPTER_FILE) if self._old.tuning else None,
            adapter=str(self._folder / ADAPTER_FILE),
            device=base.device_name,
            recipe=recipe,
            samples=material.samples,
            checks=material.checks,
        )
        processes = self._processes
        strength = launch(order, processes, partial(self._clock.at, Stage.TRAINING))
        self.report["settings"] = asdict(recipe) | {
            "strength": strength,
            "tokens": tokens,
            "device": order.device,
            "processes": processes,
        }
        self.report["training_seconds"] = self._clock.seconds - start

    def _fit_experts(self, new: System, cases: Sequence[Case]) -> str | None:
        """Gives the language model, if it has earned its time."""
        self._clock.at(Stage.COMPILING)
        _ = new.fusion
        self._clock.at(Stage.GATE)
        lm = self._lm_to_try() if cases else None
        self.report["gate"] = refit_gate(new, cases, self._models.language_model(self._pair, lm))
        self.report["lm"] = lm and try_language_model(new, lm, cases, partial(self._clock.at, Stage.LM))
        return lm if lm and self.report["lm"]["earns_its_time"] else None

    def _lm_to_try(self) -> str | None:
        """One that nobody has asked for is tried only if it is here already, since it is a large download."""
        lm = self._options.lm or language_model_of(self._workspace.store, self._memory)
        default = default_language_model(self._pair.target)
        if lm is None and not is_at_hand(default, self._workspace.settings.cache):
            self._note(f"The language model {default} is not on this machine; --lm auto fetches and tries it")
            return None
        try:
            return (lm or "auto") if self._models.language_model(self._pair, lm or "auto") else None
        except ModelError as error:
            if lm not in (None, "auto"):
                raise
            self._note(f"The language model was not tried: {error}")
            return None

    def _judge(
        self, new: System, cases: Sequence[Case], general: GeneralText
    ) -> tuple[Verdict, list[Change]]:
        def tried(system: System, stage: Stage) -> Trial:
            self._clock.at(stage)
            return try_system(system, cases, partial(self._clock.at, stage))

        def try_new(stage: Stage) -> tuple[Trial, list[str]]:
            found = tried(new, stage), translate_general(new, general)
            self._models.unload()
            return found

        trial, by_new = try_new(Stage.TRYING_NEW)
        old = tried(self._old, Stage.TRYING_OLD)
        self._models.unload()
        by_base = translate_general(System(self._models, self._pair), general)
        verdict = judge(old, trial, general, by_base, by_new)
        for _ in range(_GENTLER_TRIES):
            if not (verdict.objections and verdict.loss.lower):
                break
            self._make_gentler()
            trial, by_new = try_new(Stage.GENTLER)
            verdict = judge(old, trial, general, by_base, by_new)
        progress = partial(self._clock.at, Stage.TRYING_OLD)
        changes, examples = what_changed((self._old, new), (old, trial), cases, progress)
        self.report |= {"scores": verdict.scores, "changes": changes}
        return verdict, examples

    def _make_gentler(self) -> None:
        """It has learned something, but rewords much else. Light post-edits count all rewording as error."""
        # Compiling it again needs the memory.
        self._models.unload(idle_seconds=0)
        halve_change(self._folder, self._old.tuning.folder if self._old.tuning else None)
        self.report["settings"]["strength"] /= 2
        self.report["gate"] = None

    @property
    def _processes(self) -> int:
        return self._options.processes or processes_for(self._models.base(self._pair).device_name)

    def _note(self, text: str) -> None:
        self.report["notes"].append(f"{text}.")
