"""Small corpora on disk."""

import csv
import gzip

from nmt.training.general_text import GeneralText

GENERAL = list(
    zip(*([s.source for s in GeneralText.shipped(side).rehearsed] for side in ("tr", "en")), strict=True)
)


def write_corpus(path, rows, columns=()):
    lines = [("source", "target", *columns), *rows]
    path.write_text("".join("\t".join(cells) + "\n" for cells in lines), "utf-8")
    return str(path)


def read_corpus_rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
