"""`tashih translate` with the real t5-small, as an editor and an admin run it."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import docx
import pytest
from lxml import etree

from tests.conftest import ROOT
from tests.jobs import write
from tests.xliff_checks import schemas
from tmx.documents.document import Status
from tmx.documents.reading import open_document

pytest_plugins = ["tests.commands"]

HOUSE, HOUSE_MT, HOUSE_EDITED = "The house is small.", "Das Haus ist klein.", "Das Gebäude ist klein."
TABLE = 'The results are shown in <g id="1">Table 2</g>.'
TABLE_EDITED = '<g id="1">Tabelle 2</g> zeigt die Ergebnisse.'
EN_DE = ("--pair", "en-de")


@pytest.fixture(autouse=True)
def folder(t5, tmp_path, monkeypatch):
    monkeypatch.setenv("TASHIH_MODEL", t5.name)
    monkeypatch.chdir(tmp_path)


def xliff(*sources, languages='source-language="en-US" target-language="de-DE"'):
    units = "".join(
        f'<trans-unit id="{n}"><source>{s}</source></trans-unit>' for n, s in enumerate(sources, 1)
    )
    return f'<xliff version="1.2"><file original="paper" {languages}><body>{units}</body></file></xliff>'


def po(*sources, header="Language: de\\n"):
    return f'msgid ""\nmsgstr "{header}"\n' + "".join(
        f'\nmsgid {json.dumps(s)}\nmsgstr ""\n' for s in sources
    )


def targets(name):
    return [str(unit.target) for unit in open_document(Path(name)).units]


def edit_in_a_careless_tool(name, corrections):
    """Which drops the suggestions and the states."""
    tree = etree.parse(name)
    etree.strip_elements(tree, "alt-trans")
    etree.strip_attributes(tree, "state", "state-qualifier")
    for unit in tree.iter("trans-unit"):
        if text := corrections.get(unit.get("id")):
            unit.replace(unit.find("target"), etree.fromstring(f"<target>{text}</target>"))
    tree.write(name)


def teach(run, *options):
    run("learn", write("edits.tsv", f"source\ttarget\n{HOUSE}\t{HOUSE_EDITED}\n"), *EN_DE, *options)


def test_the_whole_loop(run):
    printed = run("translate", write("a.xlf", xliff(HOUSE, TABLE, "Good morning.", "42")), "-o", "a.de.xlf")
    assert printed.out == ""
    assert printed.err.endswith("3 translated, 0 from the memory, 1 copied, 0 left as they were\n")
    assert {unit.status for unit in open_document(Path("a.de.xlf")).units[:3]} == {Status.DRAFT}
    assert "<g0>Tabelle 2</g0>" in targets("a.de.xlf")[1]
    assert run("learn", "a.de.xlf", "--json")["learned"] == 0

    edit_in_a_careless_tool("a.de.xlf", {"1": HOUSE_EDITED, "2": TABLE_EDITED})
    learned = run("learn", "a.de.xlf", "--json")
    assert (learned["learned"], learned["skipped"]["untouched"]) == (2, 1)
    assert run("learn", "a.de.xlf", "--json")["learned"] == 0
    house, table = run("report", "--segments", "--json")["segments"]
    assert (house["mt"], house["target"], house["ter"]) == (HOUSE_MT, HOUSE_EDITED, 20)
    assert table["ter"] > 0

    renumbered = TABLE.replace('<g id="1">', '<g id="7" ctype="italic">')
    moved = '<x id="3"/>The <g id="4">results</g> are shown in Table 2.'
    second = xliff(renumbered, moved, "The results are shown in Table 2.", "Good morning.")
    result = run("translate", write("b.xlf", second), "-o", "b.de.xlf", "--json")
    assert [segment["origin"] for segment in result["segments"]] == ["memory"] * 3 + ["mt"]
    assert re.findall('"exact-match">(.*?)</target>', Path("b.de.xlf").read_text()) == [
        '<g id="7" ctype="italic">Tabelle 2</g> zeigt die Ergebnisse.',
        '<x id="3"/>Tabelle 2 zeigt die <g id="4">Ergebnisse</g>.',
        "Tabelle 2 zeigt die Ergebnisse.",
    ]


def test_confirmed_mt_has_ter_zero_and_a_second_correction_replaces_it(run):
    filled = run("translate", write("a.xlf", xliff(HOUSE))).out
    confirmed = filled.replace("needs-review-translation", "translated")
    run("learn", write("a.xlf", confirmed))
    run("learn", write("a.xlf", confirmed.replace(HOUSE_MT, HOUSE_EDITED, 1)))
    report = run("report", "--segments", "--json")
    assert ([segment["ter"] for segment in report["segments"]], report["ter"]) == ([20], 20)


def test_po_is_english_unless_it_or_the_user_says_otherwise(run):
    filled = run("translate", write("a.po", po(HOUSE, "Good morning."))).out
    assert run("learn", write("a.po", filled), "--json")["learned"] == 0
    write("a.po", filled.replace(f'msgstr "{HOUSE_MT}"', f'msgstr "{HOUSE_EDITED}"'))
    [learned] = run("learn", "a.po", "--json")["files"]
    assert (learned["pair"], learned["learned"]) == ("en-de", 1)
    assert run("learn", "a.po", "--pair", "tr-de", "--json")["files"][0]["pair"] == "tr-de"
    write("b.po", po(HOUSE, header="Language: de\\nX-Source-Language: tr\\n"))
    assert "is from tr to de, not en-de" in run("translate", "b.po", *EN_DE, status=2).err


def test_po_keeps_placeholders_and_line_breaks(run):
    sources = {
        "Could not open file %s: %s\n": ["%s", "%s", "\n"],
        "Hello {name}, you have {count} new messages.": ["{name}", "{count}"],
        "First line of the text\nSecond line\n\n\tThe third one.": ["\n", "\n", "\n", "\t"],
        "Press <b>OK</b> to save %.2f%% of the _File": ["%.2f", "%%"],
    }
    run("translate", write("a.po", po(*sources)), "-o", "a.po")
    for (source, kept), target in zip(sources.items(), targets("a.po"), strict=True):
        assert target != source
        assert re.findall(r"%[.,\d]*[a-z%]|{\w*}|[\n\t]", target) == kept


def test_text_keeps_its_lines_and_tags(run):
    printed = run("translate", write("a.txt", "The <b0>house</b0> is small.\r\n\r\n12\r\n"), *EN_DE)
    assert printed.out == "Das <b0>Haus</b0> ist klein.\r\n\r\n12\r\n"


def test_plain_neither_reads_nor_makes_a_database(run, home):
    assert run("translate", "-", *EN_DE, "--plain", stdin=HOUSE.encode()).out == HOUSE_MT
    assert not home.exists()
    teach(run)
    assert run("translate", "-", *EN_DE, stdin=HOUSE.encode()).out == HOUSE_EDITED
    assert HOUSE_EDITED not in run("translate", write("a.xlf", xliff(HOUSE)), "--plain").out


def test_json_takes_the_place_of_the_file_on_standard_output(run, t5):
    result = run("translate", write("a.txt", f"\n{HOUSE}\n"), *EN_DE, "--beam", "1", "--json")
    assert (result["model"], result["counts"]) == (t5.name, {"mt": 1, "memory": 0, "copy": 0, "left": 1})
    assert result["segments"] == [
        {"place": "2", "source": HOUSE, "text": HOUSE_MT, "origin": "mt", "warnings": []}
    ]


def test_two_memories_are_kept_apart(run):
    run("memory", "create", "client", *EN_DE)
    teach(run, "--memory", "client")
    write("a.xlf", xliff(HOUSE))
    assert "name one with --memory" in run("translate", "a.xlf", status=2).err
    assert HOUSE_EDITED in run("translate", "a.xlf", "--memory", "client").out
    assert "Gebäude" not in run("translate", "a.xlf", "--memory", "default").out


@pytest.fixture
def state(run, tmp_path, home):
    """The files and the database, beginning with a memory and an earlier output."""
    teach(run)
    write("out.xlf", "an earlier output")

    def state():
        with closing(sqlite3.connect(home / "tashih.db")) as database:
            files = {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
            return files, list(database.iterdump())

    return state


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.xlf", xliff(HOUSE)[:-30], [], "a.xlf, line 1"),
        ("a.po", po(HOUSE)[:-15], [], "a.po, line 4: malformed PO"),
        ("a.xlf", xliff(HOUSE), ["--pair", "tr-en"], "a.xlf: the file is from en-US to de-DE, not tr-en"),
        (
            "a.xlf",
            xliff(HOUSE, languages='source-language="en"'),
            [],
            "a.xlf does not name its target language",
        ),
        ("a.xlf", xliff(HOUSE).replace("de-DE", "EN-us"), [], "a.xlf: en-US and EN-us are the same language"),
        ("a.po", po(HOUSE, header="Language: en\\n"), [], "name the source language with --pair"),
        ("a.txt", HOUSE, [], "a.txt does not name its languages; give --pair"),
        ("a.txt", HOUSE, ["--pair", "english"], "not a language pair"),
        ("a.txt", "a\nb\0", EN_DE, "a.txt, line 2: not UTF-8"),
        ("a.odt", "PK", EN_DE, "a.odt: unknown format"),
        ("a.xlf", xliff(TABLE), ["--memory", "absent"], "no memory 'absent'"),
        ("a.xlf", xliff(TABLE), ["--model", "./absent"], "not a model folder"),
        ("a.xlf", xliff(TABLE), ["-o", "absent/out.xlf"], "out.xlf: No such file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_one_line_and_changes_nothing(run, state, name, content, options, cause):
    write(name, content)
    before = state()
    printed = run("translate", name, "-o", "out.xlf", *options, status=2)
    assert cause in printed.err
    assert (printed.out, printed.err.count("\n"), state()) == ("", 1, before)


def test_a_binary_file_is_not_written_to_a_terminal(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    docx.Document().save("a.docx")
    assert "give -o OUT" in run("translate", "a.docx", *EN_DE, status=2).err


def test_standard_input_must_be_utf_8(run):
    printed = run("translate", "-", *EN_DE, stdin="a\nçay".encode("cp1254"), status=2)
    assert "standard input, line 2: not UTF-8" in printed.err


def test_a_model_that_cannot_be_fetched(tashih, state):
    write("a.xlf", xliff(TABLE))
    before, offline = state(), os.environ | {"HF_HUB_OFFLINE": "1"}
    result = tashih("translate", "a.xlf", "-o", "out.xlf", "--model", "org/absent", status=2, env=offline)
    assert "cannot fetch the model org/absent" in result.stderr
    assert (result.stdout, result.stderr.count("\n"), state()) == ("", 1, before)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(xliff(HOUSE) + f"<!--{' ' * 200_000}-->", "out.xlf"), (xliff(*map(str, range(450))), "tashih.db")],
    ids=["output", "database"],
)
def test_a_full_disk(tashih, state, content, cause):
    resource = pytest.importorskip("resource")
    write("a.xlf", content)
    before = state()
    result = tashih(
        *("translate", "a.xlf", "-o", "out.xlf"),
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert cause in result.stderr
    assert (result.stdout, result.stderr.count("\n"), state()) == ("", 1, before)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output(state, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    write("a.xlf", xliff(HOUSE))
    before = state()
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-P", "-m", "server", "translate", "a.xlf"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr, state()) == (
        2,
        "tashih: [Errno 28] No space left on device\n",
        before,
    )


def test_the_examples_are_valid(shared):
    strict = schemas(shared / "formats/schemas")[0]
    assert [strict.validate(etree.parse(path)) for path in ROOT.glob("examples/*.xlf")] == [True, True]
