"""What an import has done and what forgetting will do, in the same words on a terminal and on a page."""

from collections.abc import Sequence

from server.printing import counted, what_was_skipped
from server.usecases.forget import Forgetting
from server.usecases.glossary import Added
from server.usecases.learning.learn import Learned
from tmx.glossary.reading import LONGEST_TERM, Skipped
from tmx.store.entry import Skip
from tmx.store.memories import references_of, stored_memories
from tmx.store.retraining.versions import Version
from tmx.store.totals import ImportSummary, count_entries

_REASONS = {
    Skip.KNOWN: "already known",
    Skip.UNTOUCHED: "neither edited nor confirmed",
    Skip.DRAFT: "in draft",
    Skip.REJECTED: "rejected",
    Skip.LOCKED: "locked",
    Skip.EMPTY: "empty",
    Skip.OTHER_LANGUAGES: "in other languages",
    Skip.WRONG_LANGUAGE: "set aside as in the wrong language",
    Skip.NOTHING_TO_MEASURE: "without a starting text",
    Skip.SYNTHETIC: "marked as synthetic",
}


def what_was_learned(result: Learned) -> str:
    stored = result.stored
    sentence = f"{'learned' if stored.teaches else 'measured'} {counted(stored.added, 'segment')}"
    if stored.id is not None:
        sentence += (
            f" {'into' if stored.teaches else 'without teaching'} {stored.memory} as import {stored.id}"
        )
    if stored.hand_back and stored.hand_back.pass_number > 1:
        sentence += f" (pass {stored.hand_back.pass_number}, a revision)"
    sentence += what_was_skipped({said: result.skipped[reason] for reason, said in _REASONS.items()})
    if result.dropped_characters:
        sentence += f"; dropped {counted(result.dropped_characters, 'control character')}"
    return sentence


def what_was_added(result: Added) -> str:
    sentence = f"added {counted(result.added, 'term')} to {result.memory}"
    if result.deprecated:
        sentence += f", {result.deprecated:,} of them deprecated"
    return sentence + what_was_skipped(
        {
            "already known": result.known,
            "deprecated earlier": len(result.still_deprecated),
            "without both languages": result.skipped[Skipped.INCOMPLETE],
            f"of over {LONGEST_TERM} characters": result.skipped[Skipped.TOO_LONG],
        }
    )


def what_goes(forgetting: Forgetting, lost: Sequence[Version], file: ImportSummary | None = None) -> str:
    """To follow the word "Erase". `file` is the import that is to be forgotten."""
    store, memory = forgetting.workspace.store, forgetting.memory
    if file:
        what = f"the {counted(file.segments, 'segment')} that {memory} learned from {file.file}"
    elif forgetting.sources:
        what = f"every translation of {counted(len(forgetting.sources), 'source')} in {memory}"
    else:
        what = f"the memory {memory}, its glossary and its {counted(count_entries(store, memory), 'segment')}"
        others = stored_memories(store, memory.pair)
        readers = [one.name for one in others if memory.name in references_of(store, one)]
        what += f", a reference of {', '.join(readers)}" if readers else ""
    if uploads := ", ".join(document.name for document in forgetting.documents_holding()):
        kept = " (whose files keep the source until they are forgotten too)" if forgetting.sources else ""
        what += f", {'also in' if kept else 'with'} the uploaded documents {uploads}{kept}"
    retired = f", and retire the tuned models that have learned from that: {named_versions(lost)}"
    return what + retired if lost else what


def named_versions(versions: Sequence[Version]) -> str:
    return ", ".join(f"version {version.number} ({version.state})" for version in versions)
