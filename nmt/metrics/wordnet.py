"""English synonyms from the database files of WordNet 3."""

from collections import defaultdict
from pathlib import Path

# The endings that WordNet's morphy(7) detaches, as `inflected>base`.
_ENDINGS = {
    "noun": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    "verb": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "adj": "er> est> er>e est>e",
    "adv": "",
}


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._entries: dict[tuple[str, str], list[str]] = {}
        self._irregular: dict[tuple[str, str], list[str]] = defaultdict(list)
        for part in _ENDINGS:
            for line in _lines(folder / f"index.{part}"):
                # Each synset is named by an offset of eight digits; the licence's lines are indented.
                lemma, *fields = line.split(" ")
                self._entries[part, lemma] = [field for field in fields if len(field) == 8]
            for line in _lines(folder / f"{part}.exc"):
                inflected, *bases = line.split(" ")
                self._irregular[part, inflected] += bases

    def synsets(self, word: str) -> set[tuple[str, str]]:
        """The meanings of a lower-case word, inflected or not. Synonyms share one."""
        return {
            (part, offset)
            for part in _ENDINGS
            for lemma in self._lemmas(part, word)
            for offset in self._entries.get((part, lemma), ())
        }

    def _lemmas(self, part: str, word: str) -> list[str]:
        if (part, word) in self._irregular:
            return [word, *self._irregular[part, word]]
        rules = (rule.split(">") for rule in _ENDINGS[part].split())
        return [word, *(word.removesuffix(old) + new for old, new in rules if word.endswith(old))]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="latin-1").splitlines() if not line.startswith(" ")]
