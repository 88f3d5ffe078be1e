"""The languages that a checkpoint says it translates."""

import json
import re
from contextlib import suppress
from pathlib import Path

from lang.codes import LanguageError, Pair

_T5_TASK = re.compile(r"translation_(\w+)_to_(\w+)")


def stated_pair(checkpoint: Path) -> Pair | None:
    """Marian's tokenizer names its pair, and T5's configuration its tasks, of which this is the first."""
    with suppress(FileNotFoundError, KeyError, LanguageError):
        if task := _T5_TASK.search((checkpoint / "config.json").read_text("utf-8")):
            return Pair.parse("-".join(task.groups()))
        named = json.loads((checkpoint / "tokenizer_config.json").read_bytes())
        return Pair.parse(f"{named['source_lang']}-{named['target_lang']}")
    return None
