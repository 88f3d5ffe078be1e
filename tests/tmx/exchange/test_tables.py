import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.memory_helpers import TR_EN
from tmx.errors import InputError
from tmx.exchange.tables import TableFile, write_tsv
from tmx.segment import Segment
from tmx.store.entry import Entry, Skip


def read(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [e if e is Skip.EMPTY else (str(e.source), str(e.target)) for e in TableFile(path, TR_EN)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "source\ttarget\nçay\ttea"),
        ("a.TSV", "\ufeffMy memory\r\n\r\nid\t Target\tSOURCE\r\n1\ttea\tçay\r\n\t\t\r\n"),
        ("a.tsv", '"source"\t"target"\r"çay"\t"tea"\r'),
        ("a.tsv", "de\ten\ttr\nTee\ttea\tçay\n"),
        ("a.tsv.gz", gzip.compress("src\tpe\nçay\ttea\n".encode(), mtime=0)),
        ("a.csv", 'source, target, mt\nçay, "tea"\n'),
        ("a.csv", "sep=;\nsource;target;\nçay;tea;\n"),
    ],
)
def test_ways_of_saving_one_row(tmp_path, name, content):
    assert read(tmp_path / name, content) == [("çay", "tea")]


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ('"Geldim.\tI came.\nGördüm."\tI saw.\n', [('"Geldim.', "I came."), ('Gördüm."', "I saw.")]),
        ('"Evet, peki"\t"Yes, well"\n', [('"Evet, peki"', '"Yes, well"')]),
        ('"Evet" dedi\t"a ""b"" c"\n', [('"Evet" dedi', '"a ""b"" c"')]),
        ('"""Evet"" dedi"\t"Yes, well"\n', [('"Evet" dedi', "Yes, well")]),
        ('"iki\nsatır"\t"two\tcells"\n', [("iki\nsatır", "two\tcells")]),
        ('"iki\nsatır"\ttwo\nyarım\n', [("iki\nsatır", "two"), Skip.EMPTY]),
        ('"a, b"\t"c, d"\n"e, f"\tg\n', [("a, b", "c, d"), ("e, f", "g")]),
        ('"açık\topen\nyarım\n', [('"açık', "open"), Skip.EMPTY]),
    ],
)
def test_a_corpus_keeps_its_quotes_and_a_spreadsheet_loses_them(tmp_path, body, rows):
    assert read(tmp_path / "a.tsv", f"source\ttarget\n{body}") == rows


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "çay\ttea\n", "no header row"),
        ("a.tsv", "", "no header row"),
        ("a.tsv", "source\ttarget\ttarget\n", "line 1: two columns"),
        ("a.csv", "source,target\na,b\nevet, peki,yes\n", "line 3: 3 cells, but the header has 2"),
        ("a.csv", 'source,target\na,"b\nc,d\n', "line 2: a quotation mark is never closed"),
        ("a.tsv", "source\ttarget\nışık\tlight".encode("cp1254"), "not in UTF-8"),
        ("a.tsv.gz", gzip.compress(b"source\ttarget\na\tb\n", mtime=0)[:-9], "not a whole gzip file"),
        pytest.param("a.tsv", "source\ttarget\n" + "a" * 1_000_001, "line 2: over", id="long"),
    ],
)
def test_faults_are_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, content)


cells = st.text('a", \t\r\n', max_size=6).filter(str.strip)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.lists(st.tuples(cells, cells), max_size=3))
def test_any_export_comes_back(tmp_path, rows):
    entries = [Entry(Segment.parse(source), Segment.parse(target), *TR_EN) for source, target in rows]
    with (tmp_path / "a.tsv").open("wb") as stream:
        assert write_tsv(stream, lambda: iter(entries)) == len(rows)
    assert read(tmp_path / "a.tsv") == rows
