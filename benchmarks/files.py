"""Times `tashih translate` on large files of simulated segments, apart from the model's time.

The real command runs in a process of its own, with the known translations in the model's place.
Run with `python -m benchmarks.files DATA [--segments 50000]`.
"""

import json
import os
import pickle
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import arguments
from benchmarks.memory import Simulation

_XLIFF1 = (
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" '
    'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">\n'
    '<file original="paper" source-language="tr" target-language="en" datatype="plaintext"><body>\n'
    "{}</body></file></xliff>\n"
)
_XLIFF2 = (
    '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="tr" trgLang="en">\n'
    '<file id="f">\n{}</file></xliff>\n'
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
        'msgid ""\nmsgstr "Language: en\\nX-Source-Language: tr\\n"\n{}',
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


def measure(folder: Path, name: str) -> dict[str, object]:
    command = [sys.executable, "-c", _WITHOUT_A_MODEL, "translate", name, "-o", f"out-{name}"]
    environment = os.environ | {"TASHIH_HOME": str(folder / f"home-{name}")}
    # Either way the database exists before the clock starts.
    first = ["learn", "pairs.tsv", "--pair", "tr-en"] if name == "remembered.xlf" else ["report"]
    subprocess.run([*command[:3], *first], cwd=folder, env=environment, check=True, capture_output=True)
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return {
        "file": name,
        "seconds": round(time.perf_counter() - began, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "megabytes": round(usage.ru_maxrss * 1024 / 1e6),
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--segments", type=int, default=50_000)
    parser.add_argument("--files", nargs="+", choices=FILES, default=list(FILES))
    options = parser.parse_args()
    simulation = Simulation(options.data)
    distinct: dict[str, str] = {}
    while len(distinct) < options.segments:
        source, target = (side.replace("\\", "") for side in simulation.pair())
        distinct[source] = target
    pairs = list(distinct.items())
    with TemporaryDirectory() as folder:
        Path(folder, "answers.pickle").write_bytes(pickle.dumps([target for _, target in pairs]))
        table = "".join(f"{source}\t{target}\n" for source, target in [("source", "target"), *pairs])
        Path(folder, "pairs.tsv").write_text(table, encoding="utf-8")
        for name in options.files:
            whole, unit = FILES[name]
            units = (
                unit.format(n=n, source=source, target=target) for n, (source, target) in enumerate(pairs, 1)
            )
            Path(folder, name).write_text(whole.format("".join(units)), encoding="utf-8")
            print(json.dumps(measure(Path(folder), name)), flush=True)


if __name__ == "__main__":
    main()
