"""A paper that LibreOffice made, through the real commands and t5-small, and into LibreOffice again."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from lxml import etree

from tests.word_files import find, unzipped, zipped

PAPER = Path(__file__).with_name("paper.fodt")
EN_DE = ("--pair", "en-de")
UNTOUCHED = [
    "(River and Stone, 2019)",
    "(Field and Hill, 1987)",
    "The history of the wells.",
    "The water of the mountains.",
]
TRANSLATED = [
    "Wasser in der Stadt",
    "Einführung",
    "Tabelle 1: Temperatur",
    "Sommer",
    "Universität",
    "Haus",
    "Seite 1",
]
STRUCTURE = (
    "//w:instrText/text() | //w:fldChar/@w:fldCharType | //w:bookmarkStart/@w:name | //m:t/text()"
    " | //w:footnoteReference/@w:id | //w:endnoteReference/@w:id | //w:commentReference/@w:id"
)


def convert(folder, ending, *files):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", ending, *map(str, files)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)


def printed(pdf):
    return " ".join(subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8").split())


@pytest.mark.skipif(
    not (shutil.which("soffice") and shutil.which("pdftotext")), reason="needs LibreOffice and poppler"
)
def test_a_paper_survives_translate_and_extract_with_merge(tashih, t5, tmp_path, monkeypatch):
    monkeypatch.setenv("TASHIH_MODEL", t5.name)
    convert(tmp_path, "docx", PAPER)
    tashih("translate", "paper.docx", "-o", "direct.docx", *EN_DE)
    tashih("extract", "paper.docx", "-o", "paper.xlf", *EN_DE)
    tashih("translate", "paper.xlf", "-o", "paper.xlf")
    xliff = etree.parse(tmp_path / "paper.xlf")
    (edited,) = xliff.xpath("//*[*[1]='The house is small.'][@id]/*[local-name()='target']")
    edited.text = "Das Haus ist winzig."
    edited.set("state", "translated")
    xliff.write(tmp_path / "paper.xlf")
    counts = json.loads(tashih("merge", "paper.xlf", "-o", "merged.docx", "--json").stdout)["counts"]
    assert counts["translated"] == counts["unconfirmed"] + 1 > 20
    assert counts["untranslated"] == counts["broken_tags"] == 0

    convert(tmp_path, "pdf", "direct.docx", "merged.docx")
    original = (tmp_path / "paper.docx").read_bytes()
    assert find(original, "//m:oMath") and find(original, "//w:instrText[contains(., 'ZOTERO')]")
    for name in ("direct", "merged"):
        result, page = (tmp_path / f"{name}.docx").read_bytes(), printed(tmp_path / f"{name}.pdf")
        assert [text for text in UNTOUCHED + TRANSLATED if text not in page] == []
        assert len(re.findall(r"\bThe\b", page)) == 2
        assert ("winzig" in page) == (name == "merged")
        assert find(result, STRUCTURE) == find(original, STRUCTURE)
        assert find(result, "//w:r[w:rPr/w:b][not(ancestor::w:tbl)]/w:t/text()") == ["Wasser"]
        assert find(result, "//w:r[w:rPr/w:vertAlign]/w:t/text()") == ["2", "2"]
        assert find(result, "//w:hyperlink[not(@w:anchor)]//w:t/text()") == ["Website"]
        assert unzipped(result)["word/comments.xml"] == unzipped(original)["word/comments.xml"]


def test_an_edit_to_the_xliff_is_merged_and_learned_for_the_manuscript(tashih, tmp_path):
    (tmp_path / "a.md").write_text("A *red* fox.\n")
    xliff = tashih("extract", "a.md", *EN_DE).stdout
    edited = xliff.replace('<target>A <g id="0">red</g> fox', '<target>Ein <g id="0">roter</g> Fuchs')
    (tmp_path / "edited").mkdir()
    (tmp_path / "edited/a.xlf").write_text(edited)
    assert "'a.md' is not beside it" in tashih("merge", "edited/a.xlf", status=2).stderr
    assert "another name" in tashih("merge", "edited/a.xlf", "a.md", "-o", "a.md", status=2).stderr
    assert "another name" in tashih("translate", "a.md", "-o", "./a.md", *EN_DE, status=2).stderr
    merged = tashih("merge", "a.md", "edited/a.xlf")
    assert merged.stdout == "Ein *roter* Fuchs.\n"
    assert merged.stderr == "1 merged (0 unconfirmed, 0 with broken tags), 0 left untranslated\n"
    (tmp_path / "a.mqxlz").write_bytes(zipped({"document.mqxliff": edited}))
    tashih("learn", "a.mqxlz")
    assert tashih("translate", "a.md", *EN_DE).stdout == merged.stdout
