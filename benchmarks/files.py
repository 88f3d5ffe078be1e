"""Times `tashih translate` on large files of simulated segments, apart from the model's time.

The real command runs in a process of its own, with the known translations in the model's place.
Run with `python -m benchmarks.files DATA [--segments 50000]`.
"""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import docx

from benchmarks.data import arguments
from benchmarks.memory import Simulation
from benchmarks.serving import cost_of_command, write_table

_XLIFF1 = (
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" '
    'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">\n'
    '<file original="paper" source-language="{0}" target-language="{1}" datatype="plaintext"><body>\n'
    "{units}</body></file></xliff>\n"
)
_XLIFF2 = (
    '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="{0}" trgLang="{1}">\n'
    '<file id="f">\n{units}</file></xliff>\n'
)
_EMPTY_UNIT = '<trans-unit id="{n}">\n<source>{source}</source>\n</trans-unit>\n'
FILES = {
    "empty.xlf": (_XLIFF1, _EMPTY_UNIT),
    "remembered.xlf": (_XLIFF1, _EMPTY_UNIT),
    "pre-filled.xlf": (
        _XLIFF1,
        '<trans-unit id="{n}">\n<source>{source}</source>\n'
        '<target state-qualifier="mt-suggestion">{target}</target>\n</trans-unit>\n',
    ),
    "version-2.xlf": (_XLIFF2, '<unit id="{n}">\n<segment><source>{source}</source></segment>\n</unit>\n'),
    "trados.sdlxliff": (
        _XLIFF1,
        '<trans-unit id="{n}"><source>{source}</source><seg-source><mrk mtype="seg" mid="{n}">{source}</mrk>'
        '</seg-source><target><mrk mtype="seg" mid="{n}"/></target>'
        '<sdl:seg-defs><sdl:seg id="{n}"/></sdl:seg-defs></trans-unit>',
    ),
    "messages.po": (
        'msgid ""\nmsgstr "Language: {1}\\nX-Source-Language: {0}\\n"\n{units}',
        '\nmsgctxt "{n}"\nmsgid "{source}"\nmsgstr ""\n',
    ),
}
_WITHOUT_A_MODEL = """
import pickle, sys
from nmt.engine.sentence import Translation
from server.cli.main import main
from server.system import System

with open("answers.pickle", "rb") as stream:
    answers = iter(pickle.load(stream))

def translate(self, requests, progress):
    return [Translation(text) for _, text in zip(requests, answers)]

System.translate = translate
main()
"""


def write_file(path: Path, pairs: Iterable[Sequence[str]], languages: Sequence[str] = ("en", "de")) -> None:
    """One of `FILES`, by its name, or else a manuscript of the sources. Nothing is escaped."""
    if path.suffix == ".docx":
        word = docx.Document()
        last = word.add_paragraph()
        for source, _ in pairs:
            last.insert_paragraph_before(source)
        word.save(str(path))
        return
    whole, unit = FILES.get(path.name, ("{units}", "{source}\n\n"))
    units = (unit.format(n=n, source=source, target=target) for n, (source, target) in enumerate(pairs, 1))
    path.write_text(whole.format(*languages, units="".join(units)), encoding="utf-8")


def measure(folder: Path, name: str) -> dict[str, object]:
    command = [sys.executable, "-c", _WITHOUT_A_MODEL, "translate", name, "-o", f"out-{name}"]
    environment = os.environ | {"TASHIH_HOME": str(folder / f"home-{name}")}
    # Either way the database exists before the clock starts.
    first = ["learn", "pairs.tsv", "--pair", "tr-en"] if name == "remembered.xlf" else ["report"]
    subprocess.run([*command[:3], *first], cwd=folder, env=environment, check=True, capture_output=True)
    cost = cost_of_command(command, cwd=folder, env=environment)
    return {"file": name, **{what: round(figure, 1) for what, figure in cost._asdict().items()}}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--segments", type=int, default=50_000)
    parser.add_argument("--files", nargs="+", choices=FILES, default=list(FILES))
    options = parser.parse_args()
    pairs = Simulation(options.data).distinct_pairs(options.segments)
    with TemporaryDirectory() as folder:
        Path(folder, "answers.pickle").write_bytes(pickle.dumps([target for _, target in pairs]))
        write_table(Path(folder, "pairs.tsv"), pairs)
        for name in options.files:
            write_file(Path(folder, name), pairs, ("tr", "en"))
            print(json.dumps(measure(Path(folder), name)), flush=True)


if __name__ == "__main__":
    main()
