import json

import pytest
from lxml import etree
from sacrebleu.metrics import TER

from server.cli.replay_plot import svg_plot, terminal_plot

STREAM = [
    ("The pump has stopped.", "Die Förderpumpe steht still."),
    ("Close the valve before you clean the filter.", "Schieber schließen, dann das Sieb reinigen."),
    ("Close the valve before you clean the filters.", "Schieber schließen, dann die Siebe reinigen."),
    ("We meet on <b0>Monday</b0>.", "Treffpunkt ist am <b0>Montag</b0>."),
    ("We meet on <b0>Monday</b0>.", "Treffpunkt ist am <b0>Montag</b0>."),
]


@pytest.fixture
def replay(tashih, tmp_path):
    rows = "".join(f"{source}\t{target}\n" for source, target in [("source", "target"), *STREAM])
    (tmp_path / "en-de.plant.tsv").write_text(rows, encoding="utf-8")
    return lambda *options, status=0: tashih(
        "replay", "en-de.plant.tsv", "--model", "google-t5/t5-small", *options, status=status
    )


def test_three_systems_on_a_stream(replay, t5, home, monkeypatch):
    monkeypatch.setenv("TASHIH_DATABASE_URL", "not an address")
    run = replay("--history", 2, "--json")
    result = json.loads(run.stdout)
    near, new, repeat = rows = result["segments"]
    assert near["text"]["fuzzy"] == STREAM[1][1] != near["text"]["plain"]
    assert new["text"]["fuzzy"] == new["text"]["plain"] == repeat["text"]["plain"]
    assert new["ter"]["adaptive"] > 0
    assert repeat["text"]["fuzzy"] == repeat["text"]["adaptive"] == STREAM[4][1]

    def untagged(text):
        return text.replace("<b0>", "").replace("</b0>", "")

    metric = TER(case_sensitive=True, normalized=True)
    references = [[untagged(target) for _, target in STREAM[2:]]]
    for system in ("plain", "fuzzy", "adaptive"):
        expected = metric.corpus_score([untagged(row["text"][system]) for row in rows], references)
        assert result["ter"][system] == pytest.approx(expected.score)
    assert [(band["band"], band["segments"]) for band in result["bands"][:2]] == [("100", 1), ("95-99", 1)]
    assert [point["learned"] for point in result["curve"]] == [2, 3, 4]
    assert "only 3 segments after the history, not 500" in run.stderr
    assert not home.exists()


def test_the_table_and_the_plot(replay, t5, tmp_path):
    run = replay("--history", 4, "--segments", 1, "--plot", "gain.svg")
    (total,) = (line.split() for line in run.stdout.splitlines() if line.startswith("All"))
    assert (total[1], total[3:]) == ("1", ["0.0", "0.0"])
    assert "only" not in run.stderr
    assert len(etree.parse(tmp_path / "gain.svg").findall("{*}polyline")) == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "a history of 1,000 leaves nothing to score"),
        (["--plot", "en-de.plant.tsv"], "ends in .svg"),
        (["--history", 2, "--plot", "missing/gain.svg"], "gain.svg"),
    ],
)
def test_bad_input_is_one_line(replay, options, cause):
    result = replay(*options, status=2)
    assert cause in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)


def test_plots_are_to_scale():
    curve = {0: {"plain": 50, "fuzzy": 50, "adaptive": 50}, 10: {"plain": 40, "fuzzy": 25, "adaptive": 0}}
    first, second = (line.split("|")[1] for line in terminal_plot(curve)[1:3])
    assert [first.index("*"), *map(second.index, "pfa")] == [50, 40, 25, 0]
    lines = {line.get("class"): line.get("points") for line in etree.XML(svg_plot(curve)).iter("{*}polyline")}
    top, middle, bottom = (
        float(lines[system].split()[point].split(",")[1])
        for system, point in (("plain", 0), ("fuzzy", 1), ("adaptive", 1))
    )
    assert top < middle == (top + bottom) / 2
