import io

import pytest

from tmx.exchange import controls

DIRTY = "<a>ı\x00&#1;&#x0B;&#X1f;&#31;&#xFFFE;\x1f\U0001d11e&#9;&#x20;&amp;#1;<![CDATA[&#1;\x02]]]>&#2;Ċ</a>"
CLEAN = "<a>ı\U0001d11e&#9;&#x20;&amp;#1;<![CDATA[&#1;]]]>Ċ</a>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-16", "utf-32"])
@pytest.mark.parametrize("piece", [1, 3, 7, 1000])
def test_wherever_the_file_is_cut(monkeypatch, encoding, piece):
    monkeypatch.setattr(controls, "_PIECE_BYTES", piece)
    stream = controls.WithoutControls(io.BytesIO(DIRTY.encode(encoding)))
    assert (b"".join(iter(stream.read, b"")), stream.dropped) == (CLEAN.encode(encoding), 9)


def test_an_encoding_that_is_made_of_escapes_keeps_them():
    content = '<?xml version="1.0" encoding="ISO-2022-JP"?><a>心</a>'.encode("iso-2022-jp")
    assert controls.WithoutControls(io.BytesIO(content)).read() == content
