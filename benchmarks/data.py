"""The third-party data that the benchmarks read."""

import argparse
import csv
import gzip
import random
import shutil
from pathlib import Path


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds data/ and marian/")
    return parser


def read_rows(folder: Path, name: str) -> list[dict[str, str]]:
    """`name` is a table under data/, without its ending."""
    (path,) = (folder / "data").glob(f"{name}.tsv*")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="\n") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def news(folder: Path, count: int, seed: int = 0) -> tuple[list[str], list[str]]:
    """Sources and references from the first 2,000 of newstest2014; the search was tuned on the rest."""
    rows = random.Random(seed).sample(read_rows(folder, "testsets/en-de.newstest2014")[:2000], count)
    return [row["source"] for row in rows], [row["target"] for row in rows]


def big_marian(data: Path, folder: Path) -> Path:
    """A checkpoint of the default model's size, with a real vocabulary and random weights."""
    import torch
    from transformers import MarianConfig, MarianMTModel

    shutil.copytree(data / "marian/tc-big-fr-en", folder, copy_function=shutil.copyfile).chmod(0o755)
    torch.manual_seed(0)
    MarianMTModel(MarianConfig.from_pretrained(folder)).half().save_pretrained(folder)
    return folder
