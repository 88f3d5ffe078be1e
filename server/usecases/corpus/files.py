"""The files of a corpus, as `train`, `retrain` and the corpus commands read and write them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice, zip_longest
from pathlib import Path

from nmt.corpus.filters import Rules, fault_of
from nmt.corpus.synthetic import Synthetic
from nmt.progress import Progress
from server.usecases.corpus.opening import open_pairs
from server.usecases.outputs import keep_inputs
from tmx.atomic import replacing
from tmx.errors import InputError
from tmx.exchange.corpus_files import Row, read_rows, write_rows, written_ending
from tmx.exchange.languages import Languages
from tmx.store.entry import Entry

MADE_FROM = "made_from"
WHY_AND_WHERE = ("reason", "found_at")
_ROWS_A_REPORT = 1000
_MOST_SYNTHETIC = 10_000


class CorpusFiles:
    """Opening them finds their faults and their languages."""

    def __init__(self, paths: Sequence[Path], languages: Languages | None) -> None:
        self.opened = {path: open_pairs(path, languages) for path in paths}
        self.pair = self.opened[paths[0]].pair
        for path, file in self.opened.items():
            if file.pair != self.pair:
                raise InputError(f"{path} is {file.pair}, but {paths[0]} is {self.pair}: give one pair")
        self.languages = languages or Languages(*self.pair)
        self.size = sum(file.size for file in self.opened.values())

    def rows(self, stage: str, progress: Progress) -> Iterator[tuple[Path, Row]]:
        """Read anew at each call, so that a large corpus need not be held."""
        placed = ((path, row) for path, file in self.opened.items() for row in read_rows(file))
        for done, one in enumerate(placed, 1):
            if done % _ROWS_A_REPORT == 0:
                progress(stage, done, self.size)
            yield one


def texts_of(row: Row | Entry) -> tuple[str, str]:
    """Without tags, as a model reads text."""
    return " ".join(row.source.text.split()), " ".join(row.target.text.split())


def as_synthetic(row: Row) -> Synthetic:
    return Synthetic(*texts_of(row), row.columns.get(MADE_FROM, ""))


def best_synthetic(paths: Sequence[Path], languages: Languages) -> list[Synthetic]:
    """The first good pairs of each file in turn, marked or not. `corpus augment` writes the best first."""
    files = []
    for path in paths:
        pairs = map(as_synthetic, read_rows(open_pairs(path, languages)))
        good = (pair for pair in pairs if not fault_of(pair.source, pair.target, languages.pair, Rules()))
        files.append(list(islice(good, _MOST_SYNTHETIC)))
        if not files[-1]:
            raise InputError(f"{path}: it has no pair in {languages.pair} that could be trained on")
    return list(dict.fromkeys(pair for turn in zip_longest(*files) for pair in turn if pair))


def with_reason(path: Path, row: Row, reason: str) -> Row:
    """For a table with the columns `WHY_AND_WHERE`."""
    where = f"{path}, {row.place}".encode(errors="replace").decode()
    return row._replace(columns=row.columns | dict(zip(WHY_AND_WHERE, (reason, where), strict=True)))


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Before the long work."""
    keep_inputs(outputs, inputs)
    for path in outputs:
        written_ending(path)
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}")


def write_all(
    outputs: dict[Path, tuple[Iterable[str], Callable[[], Iterable[Row]]]], languages: Languages
) -> None:
    """Each file's other columns and its rows. No file is replaced until all are written."""
    with ExitStack() as stack:
        for path, (names, rows) in outputs.items():
            stream = stack.enter_context(replacing(path))
            write_rows(stream, written_ending(path), languages, list(dict.fromkeys(names)), rows)
