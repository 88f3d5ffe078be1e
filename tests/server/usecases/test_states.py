"""The table of states in the manual, row by row."""

import re

import pytest

from server.models import Models
from server.usecases.learning.learn import LearnOptions, learn_files
from server.usecases.translation.document import FileJob, translate_document
from tests.conftest import ROOT
from tests.memory_helpers import TR_EN, log, send
from tests.xliff_checks import assert_only_translations_changed
from tmx.documents.reading import open_document

pytest_plugins = ["tests.databases"]

FIXTURES = ROOT / "tests/fixtures/states"
SECTION = (ROOT / "docs/files.md").read_text(encoding="utf-8").partition("## States")[2].partition("\n## ")[0]
ROWS = [
    [cell.strip(" ") for cell in line.split("|")[2:-1]] for line in re.findall(r"(?m)^\|.*` \|$", SECTION)
]
EACH_ROW = pytest.mark.parametrize(
    ("marks", "status", "translate", "learn", "name"), ROWS, ids=[r[-1] for r in ROWS]
)
TRANSLATIONS = {
    "Örnekler iki hafta saklandı.": "The samples were kept for two weeks.",
    "Fark anlamlı değildi.": "The difference was not significant.",
    "Ölçümler üç kez yinelendi.": "The measurements were repeated three times.",
    "Onam formu imzalandı.": "The consent form was signed.",
}


def test_each_fixture_has_its_row():
    assert sorted(row[-1].strip("`") for row in ROWS) == sorted(path.name for path in FIXTURES.iterdir())


@EACH_ROW
def test_row(sqlite, tmp_path, marks, status, translate, learn, name):
    path = FIXTURES / name.strip("`")
    content, units = path.read_text(encoding="utf-8"), open_document(path).units
    assert [mark for mark in re.findall("`(.*?)`", marks) if mark not in content] == []
    assert {unit.status for unit in units} == {status}

    def learned(before=None):
        [result] = learn_files(sqlite, [path], options=LearnOptions(before, any_language=True))
        return {0: False, len(units): True}[result.stored.offered]

    edited_from = tmp_path / path.name
    edited_from.write_text(re.sub("The (?=[a-z])", "Some ", content), encoding="utf-8")
    assert (learned(path), learned(edited_from)) == {
        "skips": (False, False),
        "learns if edited": (False, True),
        "learns unless untouched": (False, True),
        "learns": (True, True),
    }[learn]
    assert all(entry.target.text == TRANSLATIONS[entry.source.text] for entry in log(sqlite))

    for source in TRANSLATIONS:
        send(sqlite, source, "From the memory.")

    def fills(replace):
        job = FileJob(open_document(path), path.name, TR_EN, replace=replace)
        translated = translate_document(sqlite, Models(sqlite.settings), job, edited_from.write_bytes)
        assert translated.left == ({} if translated.filled else {status: len(units)})
        return all(unit.maker.ours for unit in open_document(edited_from).units)

    assert (fills(None), fills("mt")) == (translate == "fills", "fills" in translate)


@pytest.mark.parametrize("name", ["xliff1-mt.xlf", "xliff2-mt.xlf", "mt.sdlxliff", "mt.mqxliff"])
def test_a_replaced_target_leaves_the_file_valid(sqlite, shared, name):
    for source in TRANSLATIONS:
        send(sqlite, source, "From the memory.")
    path, output = FIXTURES / name, []
    translate_document(
        sqlite,
        Models(sqlite.settings),
        FileJob(open_document(path), name, TR_EN, replace="mt"),
        output.append,
    )
    percent = re.compile(rb' mq:percent="100"')
    assert_only_translations_changed(shared, path, path.read_bytes(), percent.sub(b"", output[0]))
