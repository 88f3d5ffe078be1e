"""Trying a model as it is: in torch, not compiled and not checked."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from lang.codes import Pair
from nmt.engine.alignment import AlignmentHeads
from nmt.engine.scheduler import Scheduler
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Translator
from nmt.models.compiled import Manifest, marian_pieces
from nmt.steps.loading import build_steps, in_torch, read_weights


@contextmanager
def on_trial(folder: Path, config: dict[str, Any], pair: Pair, device: str = "cpu") -> Iterator[Translator]:
    """For `Translator.unaided`."""
    network = in_torch(build_steps(config, read_weights(folder)), device)
    dialect = Manifest.of(config, network.shape, *marian_pieces(folder)).dialect(folder, pair)
    with closing(Scheduler(network, SearchSettings())) as scheduler:
        yield Translator(dialect, scheduler, AlignmentHeads((), ()))
