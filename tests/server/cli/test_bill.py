import csv
import io
from pathlib import Path

import pytest
from lxml import html
from openpyxl import load_workbook

from benchmarks.data import read_rows
from server.cli.bill.page import marked_changes
from tests.jobs import CONFIRMED, MT, billed, job, write

pytest_plugins = ["tests.commands"]

TEN = "a b c d e f g h i j"
HOSTILE = '=1+1 <script>alert("ş")</script>'
SEGMENTS = [
    ("bir iki", TEN, TEN, CONFIRMED),
    ("üç", TEN, TEN.replace("a", "zz"), CONFIRMED),
    ("dört", "x y", HOSTILE, MT),
    ("beş", "five", "five", MT),
    ("altı", "", "six", CONFIRMED),
    ("üç", TEN, TEN.replace("a", "zz"), CONFIRMED),
    ("yedi", "seven", "seven", CONFIRMED, 'translate="no"'),
    ("sekiz", "eight", "ate", 'state="x-rejected"'),
    ("dokuz", "", "", ""),
    (" ", "", "", ""),
]


@pytest.fixture
def done(run):
    job("in.xlf", *((source, start, MT) for source, start, *_ in SEGMENTS))
    run("learn", job("done.xlf", *((source, *final) for source, _, *final in SEGMENTS)), "--before", "in.xlf")
    return "done.xlf"


def test_segments_and_totals(run, done):
    assert billed(run, done, "state", "band", "character_edits") == [
        ("confirmed", "TER 0", 0),
        ("confirmed", "TER >0-10", 2),
        ("edited", "TER >50", 31),
        ("untouched", "TER 0", 0),
        ("confirmed", "no starting text", None),
        ("confirmed", "repetitions", 2),
        ("locked", "locked", 0),
        ("rejected", "unfinished", 5),
        ("empty", "unfinished", None),
    ]
    bill = run("report", done, "--json")
    assert [band["source_words"] for band in bill["bands"]] == [3, 1, 0, 0, 1, 1]
    assert [band["count"] for band in bill["apart"]] == [1, 1, 2]
    assert (bill["count"], bill["source_words"], bill["character_edits"], bill["untouched"]) == (5, 6, 33, 1)
    assert "1 segment neither edited nor confirmed" in run("report", done, "--segments").out
    Path(done).unlink()
    assert run("report", done, "--json") == run("report", "paper", "--json") == bill


def test_bands_can_be_set(run, done):
    bill = run("report", done, "--json", "--bands", "9.5%, 10", "--band-by", "characters")
    counts = [(band["band"], band["count"]) for band in bill["bands"][:3]]
    assert counts == [("characters 0-9.5%", 2), ("characters >9.5-10%", 1), ("characters >10%", 1)]


def test_csv(run, done):
    run("report", done, "-o", "bill.CSV")
    printed = run("report", done, "--csv").out
    assert Path("bill.CSV").read_bytes() == printed.encode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert (rows[1]["source"], rows[1]["ter"], rows[2]["target"]) == ("üç", "10.0", f"'{HOSTILE}")
    assert {row["band"]: row["source_words"] for row in rows if row["row"] == "sum"}["total"] == "6"


def test_workbook(run, done):
    run("report", done, "-o", "bill.xlsx")
    workbook = load_workbook("bill.xlsx")
    assert workbook.sheetnames == ["Totals", "Segments", "Repetitions", "Locked", "Unfinished"]
    assert [cell.value for cell in workbook["Totals"][8][:4]] == ["total", 5, 6, 33]
    assert (workbook["Segments"]["E4"].value, workbook["Segments"]["E4"].data_type) == (HOSTILE, "s")


def test_page(run, done):
    run("report", done, "-o", "bill.html")
    page = html.parse("bill.html")
    assert page.xpath("//h2/text()") == ["Segments", "Repetitions", "Locked", "Unfinished"]
    assert page.xpath("//ins/text()")[:2] == ["zz", HOSTILE]
    assert page.xpath("//script | //@src | //@href") == []


def test_changes_are_marked_by_word():
    assert marked_changes("The old, big cat", "The big cats") == (
        "The <del>old,</del> big <del>cat</del>",
        "The big <ins>cats</ins>",
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *(
            (("done.xlf", "--bands", bands), "rising upper limits")
            for bands in ("10,5", "a", "-1", "nan", "inf")
        ),
        (("done.xlf", "-o", "bill.pdf"), "a bill ends in"),
        (("-o", "bill.csv"), "tashih report FILE"),
        (("absent.xlf",), "no such file"),
        (("new.xlf",), "run `tashih learn` on it"),
    ],
)
def test_bad_requests(run, arguments, cause):
    job("new.xlf", ("on", "ten", CONFIRMED))
    assert cause in run("report", *arguments, status=2).err


def test_forgetting_a_source_takes_it_off_the_bill(run, done, home):
    run("memory", "forget", "--source", "yedi", "--source", "dört", "--yes")
    assert not any(word in (home / "tashih.db").read_bytes() for word in (b"seven", b"script"))
    run("memory", "forget", "--all", "--yes")
    assert b"eight" not in (home / "tashih.db").read_bytes()


def test_real_post_edits_have_the_ter_that_score_gives(run, shared):
    rows = read_rows(shared, "postedits/en-de.mlqe-pe.dev")
    job("mt.xlf", *((row["src"], row["mt"], MT) for row in rows), pair=("en", "de"))
    job("pe.xlf", *((row["src"], row["pe"], CONFIRMED) for row in rows), pair=("en", "de"))
    assert run("learn", "pe.xlf", "--before", "mt.xlf", "--json")["learned"] == len(rows) == 1000
    sides = (write(f"{side}.txt", "".join(f"{row[side]}\n" for row in rows)) for side in ("mt", "pe"))
    expected = [segment["ter"] for segment in run("score", *sides, "--segments", "--json")["segments"]]
    for report in (run("report", "pe.xlf", "--json"), run("report", "--segments", "--json")):
        assert [segment["ter"] for segment in report["segments"]] == expected
