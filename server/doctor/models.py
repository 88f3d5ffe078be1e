"""Whether each model can be fetched, compiled and trusted."""

import time
from collections.abc import Iterator
from contextlib import suppress

from lang.codes import Pair
from nmt.errors import ModelError
from nmt.models.known_sentences import garbled_example
from nmt.models.stated_pair import stated_pair
from server.doctor.finding import Finding
from server.models import Models
from server.workspace import Workspace
from tmx.errors import StorageError
from tmx.store.memories import stored_memories

_HOME_CASE = Pair("tr", "en")


def pairs_to_check(workspace: Workspace, models: Models) -> list[Pair]:
    """The chosen model's own, else those that have a memory."""
    with suppress(ModelError, OSError):
        if models.chosen and (pair := stated_pair(models.base(_HOME_CASE).checkpoint.fetch())):
            return [pair]
    with suppress(StorageError, OSError):
        return list(dict.fromkeys(memory.pair for memory in stored_memories(workspace.store))) or [_HOME_CASE]
    return [_HOME_CASE]


def check_model(models: Models, pair: Pair, compare: bool) -> Iterator[Finding]:
    name = models.name(pair)
    try:
        translator, model = models.engine(pair), models.base(pair)
    except (ModelError, OSError) as error:
        yield Finding(str(error), "Do as that says, then run `tashih doctor --pair SRC-TRG --model MODEL`.")
        return
    started = time.monotonic()
    if example := garbled_example(translator):
        yield Finding(
            f"{name} turns {example[0]!r} into {example[1][:60]!r}",
            f"Its compiled files are damaged. Delete {model.folder}, and they are made again.",
        )
        return
    seconds = time.monotonic() - started
    yield Finding(f"{name} passes the known sentences for {pair}, in {seconds:.1f} s on {model.device_name}")
    if compare and not model.can_be_tuned:
        yield Finding("transformers cannot load this kind of model, so there is nothing to compare with")
    elif compare:
        yield _compared(models, pair)


def _compared(models: Models, pair: Pair) -> Finding:
    # Imported here because torch takes seconds.
    from nmt.models.verification import compare_with_transformers

    found = compare_with_transformers(models.base(pair).checkpoint.fetch(), models.engine(pair))
    text = (
        f"beside transformers on {found.sentences} sentences: "
        f"the same source tokens in {found.same_sources}, "
        f"the same best token at {found.same_best:.1%} of {found.steps} steps, "
        f"{found.regret:.4f} nats lost a step"
    )
    if found.agrees:
        return Finding(text)
    source, ours, theirs = found.worst
    return Finding(
        f"{text}. Of {source!r} Tashih makes {ours!r}, and transformers {theirs!r}",
        "If Tashih's is the worse, choose another model with --model, and report this output as a bug.",
    )
