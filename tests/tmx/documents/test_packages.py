import zipfile

import pytest

from tests.word_files import unzipped, zipped
from tmx.documents import archive
from tmx.documents.document import Status, Suggestion
from tmx.documents.reading import open_document
from tmx.errors import InputError
from tmx.segment import Segment


def xliff(text, target="de-DE"):
    return (
        f'<xliff version="1.2"><file original="{text}" source-language="en-US" target-language="{target}">'
        f'<body><trans-unit id="1"><source>{text}</source></trans-unit></body></file></xliff>'
    )


def project(*targets):
    directions = "".join(f'<LanguageDirection TargetLanguageCode="{target}"/>' for target in targets)
    return f"<PackageProject><LanguageDirections>{directions}</LanguageDirections></PackageProject>"


MEMOQ = {"document.mqxliff": xliff("One"), "skeleton.xml": "<not even XML"}
TRADOS = {
    "Job.sdlproj": project("de-DE", "de-CH", "fr-FR"),
    "en-US/a.sdlxliff": xliff("One", ""),
    "de-de/a.sdlxliff": xliff("One"),
    "de-de\\part\\b.SDLXLIFF": xliff("Two"),
    "de-CH/a.sdlxliff": xliff("One", "de-CH"),
    "fr-FR/a.sdlxliff": xliff("One", "fr-FR"),
}


@pytest.mark.parametrize(
    ("name", "members", "target", "changed"),
    [
        ("a.MQXLZ", MEMOQ, "de", ["document.mqxliff"]),
        ("a.sdlppx", TRADOS, "de-DE", ["de-de/a.sdlxliff", "de-de\\part\\b.SDLXLIFF"]),
        ("a.sdlrpx", TRADOS, "fr", ["fr-FR/a.sdlxliff"]),
    ],
)
def test_a_package_is_filled_and_written_back_whole(tmp_path, name, members, target, changed):
    path = tmp_path / name
    path.write_bytes(zipped(members))
    package = open_document(path, ("en", target))
    package.without_notes()
    for unit in package.units:
        package.fill(unit, Suggestion(Segment.of([unit.source.text + "!"]), "mt"))
    path.write_bytes(package.to_bytes(target))
    after = {member: content.decode() for member, content in unzipped(path.read_bytes()).items()}
    assert list(after) == list(members)
    assert [member for member in members if after[member] != members[member]] == changed
    assert not any("alt-trans" in content for content in after.values())
    units = open_document(path, ("en", target)).units
    assert len({unit.place for unit in units}) == len(changed)
    assert all(unit.target.text == unit.source.text + "!" and unit.status is Status.DRAFT for unit in units)


def test_names_keep_their_encoding(opened):
    turkish = "Işık".encode("cp857")
    content = opened(zipped(MEMOQ | {"????": "", "Öğe": ""}).replace(b"????", turkish), "a.mqxlz").to_bytes(
        "de"
    )
    assert content.count(turkish) == content.count("Öğe".encode()) == 2


def with_flag(content, flag):
    at = content.index(b"PK\x01\x02") + 8
    return content[:at] + bytes([flag]) + content[at + 1 :]


REFUSED = {
    "de-CH, de-DE, fr-FR; choose one": ("a.sdlppx", zipped(TRADOS)),
    "0 project files.*Trados Studio": ("a.sdlppx", zipped(MEMOQ)),
    "no .sdlxliff file in a target language": ("a.sdlppx", zipped({"a.sdlproj": project("de-DE")})),
    "no .mqxliff file; export": ("a.mqxlz", zipped(TRADOS)),
    "b.mqxliff is not in the languages": ("a.mqxlz", zipped(MEMOQ | {"b.mqxliff": xliff("Two", "fr")})),
    "document.mqxliff, line 1: unreadable XML": ("a.mqxlz", zipped({"document.mqxliff": "<xliff>"})),
    "not a memoQ package": ("a.mqxlz", zipped(MEMOQ)[:-30]),
    "skeleton.xml in it is damaged": ("a.mqxlz", zipped(MEMOQ, zipfile.ZIP_STORED).replace(b"even", b"odd!")),
    "holds one twice": ("a.mqxlz", zipped({"one": "", "two": ""}).replace(b"two", b"one")),
    "has a password": ("a.mqxlz", with_flag(zipped(MEMOQ), 1)),
    "packed by a method": ("a.mqxlz", zipped(MEMOQ, zipfile.ZIP_BZIP2)),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_package_that_cannot_be_used_is_refused(opened, message):
    name, content = REFUSED[message]
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        opened(content, name)


@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_UNPACKED_BYTES", "MAX_XML_BYTES"])
def test_an_archive_past_a_limit_is_refused(opened, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 1)
    with pytest.raises(InputError, match="more than the limit"):
        opened(zipped(MEMOQ), "a.mqxlz")
