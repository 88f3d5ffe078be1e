import pytest

from tmx.errors import InputError
from tmx.safe_xml import iterate_xml, parse_xml

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.fixture(params=["whole", "streamed"])
def texts(request, tmp_path):
    def read(content):
        path = tmp_path / "in.xml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        found = parse_xml(path).iter("b") if request.param == "whole" else iterate_xml(path, ("b",))
        return ["".join(element.itertext()) for element in found]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1254", "iso-8859-9"])
def test_the_declared_encoding_is_read(texts, encoding):
    assert texts(f'<?xml version="1.0" encoding="{encoding}"?><a><b>ığş</b></a>'.encode(encoding)) == ["ığş"]


def test_own_entities_are_expanded_and_a_named_dtd_is_not_needed(texts):
    content = '<!DOCTYPE a SYSTEM "absent.dtd" [<!ENTITY n "Tashih">]><a><b>&n; <![CDATA[<1>]]></b></a>'
    assert texts(content) == ["Tashih <1>"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("plain words", "line 1"),
        ("<a>\n<b>one</b>\n<b>tw", "line 3"),
        ("<a>\n<b></c></a>", "line 2.*mismatch"),
        ("<a>\n<b>\x01</b></a>", "line 2"),
        (b"<a>\n<b>\xfd</b></a>", "line 2.*encoding"),
        ('<?xml version="1.0" encoding="none"?><a/>', "encoding"),
        ("<a>\n<x:b/></a>", "line 2.*prefix"),
        ("<a>\n<b>x&nbsp;y</b></a>", "line 2.*nbsp"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a>\n<b>x&nbsp;y</b></a>', "line 2.*nbsp"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a>\n<b c="&nbsp;"/><b xmlns="relative"/></a>', "line 2.*nbsp"),
        pytest.param("<a>" * 300 + "</a>" * 300, "depth", id="deep"),
        pytest.param(f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a><b>&e9;</b></a>', "entity", id="laughs"),
    ],
)
def test_a_fault_is_one_line_with_file_and_place(texts, content, message):
    with pytest.raises(InputError, match=f"in.xml.*{message}") as raised:
        texts(content)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY e SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % p SYSTEM "{dtd}">%p;]']
)
def test_nothing_outside_the_file_is_read(texts, tmp_path, doctype):
    text, dtd = tmp_path / "outside.txt", tmp_path / "outside.dtd"
    text.write_text("outside")
    dtd.write_text('<!ENTITY e "outside">')
    with pytest.raises(InputError, match="never read"):
        texts(f"<!DOCTYPE a {doctype.format(text=text.as_uri(), dtd=dtd.as_uri())}><a><b>&e;</b></a>")


def test_streaming_drops_what_it_has_passed(tmp_path):
    path = tmp_path / "in.xml"
    path.write_text("<a>" + "<b>text</b>" * 100 + "</a>")
    assert max(len(list(b.itersiblings(preceding=True))) for b in iterate_xml(path, ("b",))) == 1
