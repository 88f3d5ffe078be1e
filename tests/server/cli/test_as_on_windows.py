"""The commands as on a Turkish Windows: its letters in every path, its code page on every stream."""

import io
import json
import shlex
import sys
from pathlib import Path

import pytest

from server.cli.main import COMMANDS, main
from tests.documents import xliff
from tests.open_files import watching
from tests.word_files import p, word_file

pytest_plugins = ["tests.databases", "tests.documents"]

# Greek is not in the code page; the rest means something in an address or a pattern.
FOLDER = "Çağrı Işık α #1 %20 [a]"
SOURCES = ["The house is small.", "The river in Iğdır is cold.", "We saw α and β.", "Good morning."]
TARGETS = ["Das Haus ist klein.", "Der Fluss in Iğdır ist kalt.", "Wir sahen α und β.", "Guten Morgen."]
FILES = {
    "kaynak ş.txt": "\r\n".join(SOURCES),
    "çeviri.txt": "\r\n".join(TARGETS),
    "çiftler.tsv": "source\ttarget\tmt\r\n"
    + "".join(f"{a}\t{b}\t{b} α\r\n" for a, b in zip(SOURCES, TARGETS, strict=True)),
    "düzeltilmiş.xlf": xliff(
        '<source>Ray α.</source><target state="translated">Der Strahl α.</target>'
        '<alt-trans origin="MT"><target>Strahl α.</target></alt-trans>'
    ),
    "sözlük.csv": "\ufeffen;de\r\nα wave;α-Welle\r\n",
}
JOURNEY = [
    ("learn çiftler.tsv --pair en-de", "çiftler.tsv"),
    ("memory export dışa.tmx", "dışa.tmx"),
    ("glossary add sözlük.csv", "sözlük.csv"),
    ("glossary list", "α-Welle"),
    ("glossary export sözlük.tbx", "sözlük.tbx"),
    ("glossary remove 'α wave'", "1"),
    ("extract bölüm.docx --pair en-de -o bölüm.xlf", ""),
    ("translate bölüm.xlf -o bölüm.xlf", ""),
    ("translate 'kaynak ş.txt' --pair en-de", "α und β"),
    ("merge bölüm.xlf -o sonuç.docx", ""),
    ("learn düzeltilmiş.xlf", "düzeltilmiş.xlf"),
    ("report", "çiftler.tsv"),
    ("report --segments --csv", "α und β"),
    ("report --segments --json", "α und β"),
    *((f"report düzeltilmiş.xlf -o döküm{ending}", "") for ending in (".xlsx", ".html")),
    ("score çeviri.txt çeviri.txt", "100.00"),
    ("replay çiftler.tsv --pair en-de --history 3 --plot çizim.svg", "TER"),
    ("corpus clean çiftler.tsv --pair en-de -o arınmış.tsv.gz", "arınmış.tsv.gz"),
    ("corpus split çiftler.tsv --pair en-de -o bölünmüş.tsv --dev 1 --test 1", "bölünmüş"),
    ("corpus augment çiftler.tsv --pair en-de -o çoğalmış.tsv", ""),
    ("corpus align 'kaynak ş.txt' çeviri.txt --pair en-de --method lexical -o eş.tmx --html eş.html", ""),
    ("memory create 'Dergi α' --pair en-de", "Dergi α"),
    ("memory list", "Dergi α"),
    ("models list --memory 'Dergi α'", "no tuned model"),
    ("jobs", ""),
    ("user add Işıl --no-password", "Işıl"),
    ("user grant Işıl write --memory 'Dergi α'", "Dergi α"),
    ("user token add Işıl --label dizüstü", ""),
    ("user token list Işıl", "dizüstü"),
    ("token", ""),
    ("omegat install --config-dir ömegat", "ömegat"),
    ("doctor --pair en-de --config-dir ömegat", FOLDER),
    ("backup yedeğim.zip", "yedeğim.zip"),
    ("backup yedeğim.zip", "yedeğim.zip"),
]


class Terminal(io.BytesIO):
    def isatty(self):
        return True


@pytest.fixture
def run(tmp_path, monkeypatch, model_cache):
    """Gives standard output, which is always UTF-8, and standard error."""
    (folder := tmp_path / FOLDER).mkdir()
    (folder / "önbellek").symlink_to(model_cache)
    monkeypatch.chdir(folder)
    for name, value in {
        "HOME": folder / "veri ş",
        "CACHE": folder / "önbellek",
        "MODEL": "google-t5/t5-small",
    }.items():
        monkeypatch.setenv(f"TASHIH_{name}", str(value))
    for name, text in FILES.items():
        Path(name).write_bytes(text.encode())
    Path("bölüm.docx").write_bytes(word_file("".join(map(p, SOURCES))))

    def run(command, status=0, typed=b"", errors_to=io.BytesIO):
        out, err = io.BytesIO(), errors_to()
        with monkeypatch.context() as patch, watching(refused.append):
            patch.setattr(sys, "argv", ["tashih", *shlex.split(command)])
            streams = [
                io.TextIOWrapper(stream, "cp1254", newline="\r\n") for stream in (io.BytesIO(typed), out, err)
            ]
            streams[2].reconfigure(errors="backslashreplace")
            for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
                patch.setattr(sys, name, stream)
            with pytest.raises(SystemExit) as ended:
                main()
        printed = [stream.detach().getvalue() for stream in streams]
        assert (ended.value.code or 0, refused) == (status, []), (command, printed)
        return printed[1].decode(), printed[2].decode("cp1254")

    refused = []
    return run


def test_every_quick_command(run, monkeypatch):
    for command, expected in JOURNEY:
        assert expected in "".join(run(command)), command
    monkeypatch.setenv("TASHIH_HOME", "yeni yuva ğ")
    run("restore yedeğim.zip")
    assert "Dergi α" in run("memory list")[0]
    assert {command.split()[0] for command, _ in JOURNEY} | {"restore"} >= {*COMMANDS} - {
        "train",
        "retrain",
        "serve",
        "worker",
    }


def test_help_and_errors_can_be_read(run):
    for command in COMMANDS:
        assert "Usage" in run(f"{command} --help")[0]
    assert "'yok ş \\u03b1.xlf' does not exist" in run("translate 'yok ş α.xlf'", status=2)[1]


def test_standard_input_is_utf8_whatever_the_code_page(run):
    run("learn çiftler.tsv --pair en-de")
    out, _ = run("translate - --pair en-de --json", typed=f"\ufeff{SOURCES[1]}\r\n".encode())
    assert json.loads(out)["segments"][0]["text"] == TARGETS[1]
    assert "line 1: not UTF-8" in run("translate - --pair en-de", 2, SOURCES[1].encode("cp1254"))[1]
    assert "not UTF-8" in run("user add Işıl", 2, "çok gizli şifre\r\n".encode("cp1254"))[1]
    run("user add Işıl", typed="çok gizli şifre\r\n".encode())


def test_a_progress_bar_keeps_to_the_code_page(run, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    _, drawn = run("translate 'kaynak ş.txt' --pair en-de --plain", errors_to=Terminal)
    assert "100%" in drawn and "\\u" not in drawn


def test_a_question_is_asked_and_answered(run):
    run("memory create 'Dergi α' --pair en-de")
    run("learn çiftler.tsv --pair en-de --memory 'Dergi α'")
    assert "Dergi" in "".join(run("memory forget --all --memory 'Dergi α'", typed=b"y\r\n"))
    assert "Dergi" not in run("memory list")[0]


@pytest.mark.parametrize("name", ["aux.tsv", "çiftler: 1?.tsv", "ş" * 300 + ".tsv"])
def test_an_upload_that_is_refused_halfway_is_closed_before_it_is_deleted(office, name):
    table = "source\ttarget\n" + f"a\t{'b' * 200_000}\n" * 2
    with watching((refused := []).append):
        answer = office.owner.post(
            "/memories/files?pair=en-de", data={"files": (io.BytesIO(table.encode()), name)}
        )
    assert (answer.status_code, "in a segment" in answer.text, refused) == (422, True, [])
