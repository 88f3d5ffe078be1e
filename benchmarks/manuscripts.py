"""How long a manuscript takes to read and write, without a model.

python -m benchmarks.manuscripts ../shared [--segments 50000]
"""

import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.data import arguments, read_rows
from tests.word_files import field, p, r, word_file
from tmx.documents.document import Suggestion
from tmx.documents.reading import open_document
from tmx.segment import Segment

SENTENCES_A_PARAGRAPH = 5
FONT = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/><w:sz w:val="24"/>'


def paragraphs(shared: Path, count: int) -> list[list[str]]:
    sentences = [row["source"] for row in read_rows(shared, "testsets/en-de.newstest2014")]
    whole = cycle(one for one in sentences if one[:1].isupper() and one.endswith(".") and " " in one)
    return [list(islice(whole, SENTENCES_A_PARAGRAPH)) for _ in range(count // SENTENCES_A_PARAGRAPH)]


def as_word(text: list[list[str]]) -> bytes:
    """Each paragraph has a word in italics and a citation, and each sentence two runs."""
    body = []
    for sentences in text:
        runs = []
        for index, sentence in enumerate(sentences):
            first, _, rest = escape(sentence[:-1]).partition(" ")
            runs += [r(first, FONT + "<w:i/>" * (index == 0)), r(f" {rest}" + ". " * (index != 1), FONT)]
            runs += [field("ADDIN ZOTERO_ITEM {}", " (Ak, 2020)"), r(". ", FONT)] * (index == 1)
        body.append(p(*runs))
    return word_file("".join(body))


def as_markdown(text: list[list[str]]) -> bytes:
    return "\n\n".join(
        "\n".join(["*" + first.replace(" ", "* ", 1), f"{second[:-1]} [@ak2020].", *rest])
        for first, second, *rest in text
    ).encode()


def measure(path: Path) -> None:
    start = time.process_time()
    document = open_document(path, ("en", "de"))
    read = time.process_time()
    for unit in document.units:
        target = Segment.of(part.upper() if isinstance(part, str) else part for part in unit.source.parts)
        document.fill(unit, Suggestion(target, "mt"))
    document.to_bytes("de")
    written = time.process_time()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    words = sum(len(unit.source.text.split()) for unit in document.units)
    print(
        f"{path.suffix}: {len(document.units):,} segments, {words:,} words, read in {read - start:.1f} s, "
        f"written in {written - read:.1f} s of CPU time, {megabytes:.0f} MB"
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--file", type=Path, help="measure this manuscript instead")
    parser.add_argument("--segments", type=int, default=50_000)
    given = parser.parse_args()
    if given.file:
        measure(given.file)
        return
    text = paragraphs(given.data, given.segments)
    with tempfile.TemporaryDirectory() as folder:
        for name, write in (("paper.docx", as_word), ("paper.md", as_markdown)):
            (Path(folder) / name).write_bytes(write(text))
            # In a process of its own, whose memory holds nothing else.
            command = [sys.executable, "-m", __spec__.name, given.data, "--file", Path(folder) / name]
            subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
