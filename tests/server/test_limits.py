"""What is past a limit is refused in one line, by a command and as an upload, in little memory."""

import gzip
import io
import re
import zlib
from functools import cache
from pathlib import Path
from uuid import uuid4

import psutil
import pytest

from tests.documents import xliff
from tests.memory_helpers import dump, tmx, tu
from tests.word_files import p, word_file, zipped
from tmx.limits import MAX_BYTES, MAX_SEGMENT_CHARACTERS, MAX_TAGS

resource = pytest.importorskip("resource")
pytest_plugins = ["tests.commands", "tests.databases", "tests.documents"]

SPARE_BYTES = 400_000_000
EN_DE = "--pair", "en-de"
LONG = "a" * (MAX_SEGMENT_CHARACTERS + 1)
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
ENTITIES = f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]>'


def gzip_bomb(beginning, piece):
    """Two gigabytes, as many members."""
    return gzip.compress(beginning) + gzip.compress(piece * (10_000_000 // len(piece))) * 200


def pdf_bomb():
    stream = zlib.compress(b" " * 80_000_000, 1)
    return b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages<</Type/Pages/Count 1/Kids[2 0 R]>>>> endobj
2 0 obj <</Type/Page/Resources<</Font<<>>>>/Contents 3 0 R>> endobj
3 0 obj <</Filter/FlateDecode/Length %d>> stream
%b
endstream endobj
trailer <</Root 1 0 R>>
startxref
0
%%%%EOF""" % (len(stream), stream)


def memory(*units):
    return tmx(*units).replace('"en"', '"de"').replace('"tr"', '"en"')


DOCUMENTS = {
    "deep.xlf": (lambda: xliff("<g>" * 9999 + "</g>" * 9999), "depth"),
    "entities.xlf": (lambda: ENTITIES + xliff("&e9;"), "entity"),
    "markup.xlf": (lambda: xliff("<x/>" * 10_000_001), "10,000,000 XML tags"),
    "tags.xlf": (lambda: xliff('a<x id="1"/>' * 5000), "segment 1: .* 1,000 tags"),
    "long.xlf": (lambda: xliff(f"<source>a</source><target>{LONG}</target>"), "100,000 characters"),
    "unit.xlf": (
        lambda: xliff("<source>a</source><seg-source>" + '<mrk mtype="seg"/>' * 5001 + "</seg-source>"),
        "5,000",
    ),
    "long.po": (lambda: f'msgid "{LONG}"\nmsgstr ""', "100,000 characters"),
    "lines.txt": (lambda: "ab\n" * 10_000_000, "2,000,000 lines"),
    "line.txt": (lambda: "<x1/>" * 5_000_000, "line 1: .* 1,000,000 characters"),
    "tags.md": (lambda: "a `b` " * 2000, "1,000 tags"),
    "deep.md": (lambda: ">" * 9999 + " a", "depth"),
    "markup.docx": (lambda: word_file("<p/>" * 10_000_001), "10,000,000 XML tags"),
    "long.docx": (lambda: word_file(p(LONG)), "100,000 characters"),
    "members.mqxlz": (lambda: zipped(dict.fromkeys(map(str, range(10_001)), "")), "10,000 files"),
}
MEMORIES = {
    "deep.tmx": (lambda: memory(tu("<hi>" * 9999 + "</hi>" * 9999, "a")), "depth"),
    "entities.tmx": (lambda: ENTITIES + memory(tu("&e9;", "a")), "entity"),
    "markup.tmx": (lambda: memory(tu("<ph/>" * 5_000_000, "a")), "200,000 tags"),
    "tags.tmx": (lambda: memory(tu("a", "b"), tu("a<ph/>" * 5000, "a")), "unit 2: .* 1,000 tags"),
    "twins.tmx": (lambda: memory(tu("a", "b", children='<tuv lang="de"/>' * 100)), "100 translations"),
    "long.tsv": (lambda: f"source\ttarget\tmt\na\tb\t\nc\td\t{LONG}", "line 3: .* 100,000 characters"),
    "line.tsv": (lambda: "source\ttarget\n" + "a" * 2_000_000, "line 2: .* 1,000,000 characters"),
    "wide.csv": (lambda: "source,target" + "," * 20_000, "16,384 columns"),
    "bomb.tsv.gz": (lambda: gzip_bomb(b"source\ttarget\n", b"\n"), "200 times"),
}
OTHERS = {
    "markup.tbx": (lambda: f"<martif><termEntry>{'<a/>' * 5_000_000}", "200,000 tags", ["glossary", "add"]),
    "markup.xlsx": (lambda: zipped({"sheet.xml": "<c/>" * 10_000_001}), "XML tags", ["glossary", "add"]),
    "bomb.pdf": (pdf_bomb, "limits", ["corpus", "align", "bomb.pdf", "-o", "out.tsv"]),
}


@cache
def packed(name):
    content = (DOCUMENTS | MEMORIES | OTHERS)[name][0]()
    return zlib.compress(content.encode() if isinstance(content, str) else content, 1)


def content_of(name):
    return zlib.decompress(packed(name))


@pytest.fixture
def capped():
    """Calls a function that may take only so much more memory."""

    def call(function, *arguments, **options):
        before = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + SPARE_BYTES, before[1]))
        try:
            return function(*arguments, **options)
        finally:
            resource.setrlimit(resource.RLIMIT_AS, before)

    return call


@pytest.fixture
def refused(run, capped):
    def refusal(*arguments, **options):
        run(arguments[0], *arguments[1:2] * (arguments[0] == "corpus"), "--help")  # Loads its libraries.
        [line] = capped(run, *arguments, status=2, **options).err.splitlines()
        return line

    return refusal


@pytest.mark.parametrize(
    ("name", "cause", "command"),
    [(name, cause, ["translate"]) for name, (_, cause) in DOCUMENTS.items()]
    + [(name, cause, ["learn"]) for name, (_, cause) in MEMORIES.items()]
    + [(name, cause, command) for name, (_, cause, command) in OTHERS.items()],
)
def test_a_command_refuses(refused, name, cause, command):
    Path(name).write_bytes(content_of(name))
    assert re.search(f"{name}.*{cause}", refused(*command, name, *EN_DE))


@pytest.mark.parametrize(
    "command",
    [
        *(f"translate big{ending}" for ending in (".xlf", ".po", ".txt", ".docx", ".sdlppx")),
        *("learn big.xlf", "glossary add big.xlsx", "score big.txt big.txt", "extract big.docx -o a.xlf"),
    ],
)
def test_a_huge_file_is_refused_unread(refused, command):
    with Path(re.search(r"big\S+", command)[0]).open("wb") as stream:
        stream.truncate(50 * MAX_BYTES)
    assert "limit of 200 MB" in refused(*command.split(), *EN_DE)


def test_a_stream_without_end_is_refused(refused):
    assert "/dev/zero: over the limit of 200 MB" in refused("translate", "/dev/zero", *EN_DE)


def test_an_upload_is_refused_and_leaves_nothing(office, capped, home):
    before = dump(office.workspace)
    for name, (_, cause) in DOCUMENTS.items():
        assert re.search(
            f"{name}.*{cause}", capped(office.upload, content_of(name), name, status=422, pair="en-de")
        )
    for name, (_, cause) in MEMORIES.items():
        form = {"files": (io.BytesIO(content_of(name)), name)}
        answer = capped(office.owner.post, "/memories/files?pair=en-de", data=form)
        assert re.search(f"{name}.*{cause}", answer.text), answer.text
    bomb = gzip_bomb(b"<tmx><body>", b"<tu/>")
    answer = capped(office.owner.post, "/api/v1/imports?source_lang=en&target_lang=de", data=bomb)
    assert (answer.status_code, "200 times" in answer.json["message"]) == (422, True)
    after = dump(office.workspace)
    assert (after["entries"], after["documents"]) == (before["entries"], before["documents"])
    assert not (home / "importing").exists()


def test_a_request_with_too_many_tags_or_letters_is_refused(office):
    def refusal(route, status=422, **body):
        answer = office.owner.post(route, json={"source_lang": "en", "target_lang": "de", **body})
        assert answer.status_code == status
        return answer.text

    tagged = "a<x1/>" * (MAX_TAGS + 1)
    assert "1000 tags" in refusal("/api/v1/translate", segments=[{"text": tagged}])
    assert "1000 tags" in refusal(
        "/api/v1/post-edits", edits=[{"id": str(uuid4()), "source": "a", "target": tagged}]
    )
    page = {
        "q": "a<br>" * (MAX_TAGS + 1),
        "format": "html",
        "source": "en",
        "target": "de",
        "api_key": "secret",
    }
    assert "1000 tags" in office.app.test_client().post("/translate", json=page).json["error"]
    document = office.upload(xliff("One."))
    assert "100,000 characters" in document.put(1, [LONG[1:], "a"], status=422)["message"]


def test_what_is_just_within_the_limits_is_learned(run):
    target = "b" * MAX_SEGMENT_CHARACTERS + "<x1/>" * MAX_TAGS
    Path("in.tsv").write_text(f"source\ttarget\tmt\na\t{target}\tc\n", encoding="utf-8")
    assert run("learn", "in.tsv", *EN_DE, "--any-language", "--json")["learned"] == 1
    assert run("report", "--segments", "--json")["segments"][0]["ter"] == 100
