import pytest

from tmx.documents import reading
from tmx.documents.document import Status
from tmx.errors import InputError
from tmx.limits import MAX_BYTES


def test_text_keeps_its_lines_and_their_ends(filled):
    content = "\ufeffab\r\n\r\n  \ncd\x0cef\u2028gh\r<x0/>\nlast"
    assert (
        filled(content, "in.TXT", "one\ntwo").decode() == "\ufeffone two\r\n\r\n  \none two\r<x0/>\none two"
    )


def test_text_has_tags_as_omegat_writes_them(opened):
    line, blank = opened("a <b0>b</b0> < c\n\n", "in.txt").units
    assert (line.source.text, len(line.source.tags), line.place) == ("a b < c", 2, "1")
    assert (line.status, blank.status) == (Status.EMPTY, Status.LOCKED)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.odt", b"PK", "unknown format .odt"),
        ("in.txt", "one\nığ".encode("cp1254"), "line 2: not UTF-8"),
        ("in.txt", "one".encode("utf-16-le"), "line 1: not UTF-8"),
        ("in.xlf", "<tmx/>", "line 1: not XLIFF"),
        ("in.xlf", '<xliff version="2.0"/>', "has no <file>"),
        ("in.xlf", '<xliff version="3.0"><file/></xliff>', "3.0 is not supported"),
        ("in.xlf", "<xliff><file>\n<trans-unit/></file></xliff>", "line 2: <trans-unit> has no <source>"),
        ("in.SDLXLIFF", "<xliff>\n<file>", "line 2: unreadable XML"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(opened, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        opened(content, name)


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    path = tmp_path / "in.xlf"
    with path.open("wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 200 MB"):
        reading.open_document(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.po", '#, fuzzy\nmsgid "a"\nmsgid_plural "b"\nmsgid "c"\nmsgstr[1] ""\n', "out of place"),
        (
            "in.xlf",
            "<xliff><file><trans-unit><source><trans-unit/></source></trans-unit></file></xliff>",
            "within",
        ),
        ("in.xlf", '<xliff version="2.0"><file><unit><unit/></unit></file></xliff>', "within"),
    ],
)
def test_what_fuzzing_found_is_refused(opened, name, content, message):
    with pytest.raises(InputError, match=f"{name}, line .*{message}"):
        opened(content, name)
