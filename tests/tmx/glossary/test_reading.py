import zipfile

import pytest
from openpyxl import Workbook

from tmx.documents import archive
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.glossary import reading
from tmx.glossary.reading import Skipped, languages_in, read_glossary

TR_EN = Languages("tr", "en")
BOTH = ["ölçek=scale", "veri tabanı=data, stored"]


def terms(path, content=None, languages=TR_EN):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    marks = "+", "", "~", "!"
    return [
        f"{source}={target}{marks[status]}" for source, target, status in read_glossary(path, languages)[0]
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'source,target\nölçek,scale\nveri tabanı,"data, stored"\n'),
        ("a.CSV", "\ufeffListe\r\nNo;İngilizce;Türkçe\r\n1;scale;ölçek\r\n;;\r\n2;data, stored;veri tabanı"),
        ("a.csv", "ölçek;scale\nveri\u00a0 tabanı ;data, stored;a remark\n"),
        ("a.csv", '"ölçek","scale"\n"veri tabanı","data, stored"\n'),
        ("a.csv", "Terim|English (UK)\nölçek|scale\nveri tabanı|data, stored\n"),
        ("a.tsv", "id\tde\ttr_TR\tterm_en\n1\tSkala\tölçek\tscale\n2\t\tveri tabanı\tdata, stored\n"),
        ("a.tsv", "Source (en)\tTarget (tr)\nscale\tölçek\ndata, stored\tveri tabanı\n"),
        (
            "a.txt",
            '# -*- coding: utf-8 -*-\nölçek\tscale\ta 5" ruler\n#eski\told\n\nveri tabanı\tdata, stored\n',
        ),
        ("a.txt", "o\u0308lçek\tscale\r\nveri tabanı\tdata, stored\r\n".encode("utf-16")),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, content):
    assert terms(tmp_path / name, content) == BOTH


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "source,target,Status\nağ,net,Not recommended\nağ,web,admitted\nağ,network,Preferred",
            "net! web~ network+",
        ),
        ("source,target,deprecated\nağ,net,TRUE\nağ,web,no\nağ,network,", "net! web~ network"),
        ("source,target,forbidden\nağ,network; web,net / mesh", "network web net! mesh!"),
        ("tr,status,en,status,en,status\nağ,deprecated,network,,net,yasak", "network net!"),
        ("ağ,net,Deprecated: too short\nağ,network,net is deprecated", "net! network"),
        ("source,target\nağ,'-net", "-net"),
        ("source,target,status\nağ,net,ｏｋ", "net~"),
    ],
)
def test_statuses_and_synonyms_in_tables(tmp_path, content, expected):
    assert terms(tmp_path / "a.csv", content) == [f"ağ={target}" for target in expected.split()]


V2 = "martif", "termEntry", "langSet"
V3 = 'tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:m="urn:m"', "conceptEntry", "langSec"
MIN = "TBX", "entry", "langGroup"


@pytest.mark.parametrize(
    ("root", "concept", "language", "groups", "status"),
    [
        (*V2, "tig", '<termNote type="administrativeStatus">{}Term-admn-sts</termNote>'),
        (*V2, "ntig termGrp", '<termNote type="normativeAuthorization">{}Term</termNote>'),
        (*V2, "tig", '<!-- --><descripGrp><descrip type="Status">{}</descrip></descripGrp>'),
        (*V3, "termSec", '<termNote type="usageStatus">{}</termNote>'),
        (*V3, "termSec", "<m:administrativeStatus>{}</m:administrativeStatus>"),
        (*MIN, "termGroup", "<termStatus>{}</termStatus>"),
    ],
)
def test_dialects_of_tbx(tmp_path, root, concept, language, groups, status):
    term = "<term><hi>{}</hi></term>" + status
    for group in reversed(groups.split()):
        term = f"<{group}>{term}</{group}>"
    sections = {
        "en-US": term.format("gage", "admitted"),
        "en-GB": term.format("gauge", "superseded") + term.format("rating\n  scale", "preferred"),
        "TR": term.format("ölçek", "deprecated"),
    }
    body = "".join(f'<{language} xml:lang="{tag}">{inner}</{language}>' for tag, inner in sections.items())
    content = f"<{root}><text><body><{concept}>{body}</{concept}></body></text></{root.split()[0]}>"
    path = tmp_path / "a.tbx"
    assert terms(path, content) == ["ölçek=gage~", "ölçek=gauge!", "ölçek=rating scale+"]
    assert terms(path, languages=Languages("tr", "en-GB")) == ["ölçek=gauge!", "ölçek=rating scale+"]
    assert languages_in(path) == list(sections)


def workbook(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbooks(tmp_path, monkeypatch):
    path = workbook(
        tmp_path / "a.xlsx",
        about=[["Author", "the office"]],
        one=[["Terms"], [], [None, "Turkish", "English"], [None, "ölçek", "scale"], [None, "ağ", "#N/A"]],
        hidden=[["source", "target"], ["eski", "old"]],
        two=[["target", "source", "deprecated"], ["data, stored", "veri tabanı"], [360, "tam tur", True]],
    )
    assert terms(path) == [*BOTH, "tam tur=360!"]
    bare = workbook(tmp_path / "b.xlsx", one=[[None, *term.split("=")] for term in BOTH])
    assert terms(bare) == BOTH
    noted = workbook(tmp_path / "d.xlsx", notes=[["Read me"]], two=[term.split("=") for term in BOTH])
    assert terms(noted) == BOTH
    with pytest.raises(InputError, match="no sheet has both"):
        terms(workbook(noted, notes=[["Read me"]]))
    with zipfile.ZipFile(bare) as whole, zipfile.ZipFile(tmp_path / "c.xlsx", "w") as broken:
        for name in whole.namelist():
            broken.writestr(name, whole.read(name)[: -30 if "sheet2" in name else None])
    with pytest.raises(InputError, match=r"c\.xlsx: not a workbook"):
        terms(tmp_path / "c.xlsx")
    monkeypatch.setattr(archive, "MAX_XML_BYTES", 1000)
    with pytest.raises(InputError, match="more than the limit"):
        terms(path)


def test_what_is_skipped_is_counted(tmp_path):
    (tmp_path / "a.txt").write_text(f"ölçek\tscale\nalone\nuzun\t{'long ' * 50}\n", encoding="utf-8")
    assert read_glossary(tmp_path / "a.txt", TR_EN)[1] == {Skipped.INCOMPLETE: 1, Skipped.TOO_LONG: 1}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.pdf", "x", "ends in"),
        ("a.csv", "ölçek,scale".encode("cp1254"), "not in UTF-8"),
        ("a.csv", "source,target,status\nağ,net,\nağ,web,so-so", "line 3: unknown status 'so-so'"),
        ("a.csv", 'source,target\nağ,"net', "line 2: a quotation mark"),
        ("a.csv", "de,fr\nNetz,réseau", "no entry has both tr and en; it has de, fr"),
        ("a.csv", "n,left,right\n1,ağ,net\n2,ölçek,scale", "no header row"),
        ("a.csv", "Term,Definition\nağ,a thing with holes", "no header row"),
        ("a.txt", "Only prose, and no tab.", "a tab parts them"),
        ("a.csv", "source,target\na;b;c,d;e;f;g", "over 10 terms"),
        ("a.tbx", "<tmx/>", "not TBX"),
        ("a.tbx", "<martif>\n<termEntry>", "line 2: unreadable XML"),
        ("a.xlsx", "source,target", "not a workbook"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(reading, "MOST_TERMS", 10)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        terms(tmp_path / name, content)


def test_other_programs_files(shared):
    folder = shared / "formats/valid"
    for path in (folder / "tbx").iterdir():
        assert terms(path, languages=Languages(*languages_in(path)[:2]))
    assert [len(terms(path)) for path in sorted((folder / "glossary").iterdir())] == [2, 0, 4, 2]
