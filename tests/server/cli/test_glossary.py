import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from server.cli.glossary import glossary
from server.usecases.translation.terms import term_hits
from tests.memory_helpers import DEFAULT, PAIR, dump, learn, table
from tmx.errors import InputError
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]

EXAMPLE = Path(__file__).parents[3] / "examples/academic-terms.csv"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """In this process, which is quicker. Keywords are files to write first."""
    monkeypatch.chdir(tmp_path)

    def invoke(line, **files):
        for name, content in files.items():
            Path(f"{name}.csv").write_text(content, encoding="utf-8")
        result = CliRunner().invoke(glossary, line, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke


def listed(run, options=""):
    return [
        f"{t['source']}={t['target']} {t['status']}"
        for t in json.loads(run(f"list --json {options}"))["terms"]
    ]


def test_the_example_is_added_and_found(tashih, sqlite):
    assert (
        "12 terms to default (tr-en), 6 of them"
        in tashih("glossary", "add", EXAMPLE, "--pair", "tr-en").stdout
    )
    text = "Veri çeşitlemesi, nitel araştırmalarda çeşitlemenin bir türüdür."
    [[short, long]] = term_hits(sqlite, DEFAULT, PAIR, [text], [()])
    assert (short.targets, short.deprecated) == (("triangulation",), ("diversification",))
    assert long.targets == ("triangulation in qualitative research",)
    assert "has no term 'ağ'" in tashih("glossary", "remove", "ağ", status=2).stderr


def test_a_later_file_comes_first_and_can_be_taken_back(run, each_database):
    run("add a.csv --pair tr-en", a="source,target,status\nağ,net,\nağ,web,deprecated\nölçek,scale,")
    before = dump(each_database)
    assert "added 0 terms to default (tr-en); skipped 3 already known" in run("add a.csv")
    assert dump(each_database) == before
    assert "1 deprecated earlier" in run("add b.csv", b="ağ,network\nAĞ,Web")
    assert listed(run)[:3] == ["ağ=network preferred", "ağ=net admitted", "ağ=web deprecated"]
    run("add c.csv", c="source,target,status\nağ,network,deprecated\nağ,web,preferred")
    assert term_hits(each_database, DEFAULT, PAIR, ["ağı"], [()])[0][0][2:] == (("web", "net"), ("network",))
    run("remove --file c.csv")
    assert "Removed 1 term " in run("remove AĞ --target Network")
    assert listed(run) == ["ağ=net preferred", "ağ=web deprecated", "ölçek=scale preferred"]
    assert json.loads(run("remove --all --json")) == {"removed": 3}
    assert listed(run) == []


def test_a_list_is_read_back_into_a_memory_of_its_own(run, sqlite):
    run("add a.csv", a="tr,en,status\n=a,-itis,\nağ,net,deprecated\nağ,web,admitted\nağ,network,preferred")
    exported = run("list")
    assert '"\'=a"' in exported
    create_memory(sqlite.store, PAIR, "client")
    assert listed(run, "--memory client") == []
    with pytest.raises(InputError, match="several memories"):
        run("add b.csv", b=exported)
    run("add b.csv --memory client")
    assert listed(run, "--memory client") == listed(run, "--memory default")


@pytest.mark.parametrize("out", ["out.tbx", "out.CSV", "out.tsv"])
def test_an_export_is_read_back(run, sqlite, out):
    run("add a.csv", a="tr,en,status\n=a,-itis,\nağ,net,deprecated\nağ,web,admitted\nağ,network,preferred")
    assert run(f"export {out}") == f"{out}: wrote 4 terms\n"
    assert "added 0 terms" in run(f"add {out}")
    create_memory(sqlite.store, PAIR, "client")
    run(f"add {out} --memory client")
    assert listed(run, "--memory client") == listed(run, "--memory default")
    with pytest.raises(InputError, match="an export ends in"):
        run("export out.pdf --memory client")


def test_a_fault_changes_nothing(run, sqlite):
    assert listed(run) == []
    with pytest.raises(InputError, match="does not name its languages"):
        run("add a.csv", a="ağ,net")
    run("add a.csv --pair tr-en")
    before = dump(sqlite)
    with pytest.raises(InputError, match=r"c\.csv, line 2"):
        run("add b.csv c.csv", b="ölçek,scale", c='source,target\n"')
    with pytest.raises(InputError, match="no term 'veri'"):
        run("remove ağ veri")
    assert CliRunner().invoke(glossary, "remove").exit_code == 2
    assert dump(sqlite) == before


def test_a_pair_in_use_gives_the_direction(run, sqlite, tmp_path):
    learn(sqlite, tmp_path / "pairs.tsv", table(("bir", "one")))
    run("add a.csv", a="English,Turkish\nnet,ağ")
    assert listed(run, "--pair tr-en") == ["ağ=net preferred"]


def test_suggestions_are_read_back(run, each_database, tmp_path):
    edits = [
        ("Ölçeğin güvenirliği yüksek.", "The scale is reliable.", "The gauge is reliable."),
        ("Üç ölçek uyguladık.", "We applied three scales.", "We applied three gauges."),
        ("Üç ölçek uyguladık.", "We used three scales.", "We applied three gauges."),
    ]
    learn(each_database, tmp_path / "edits.tsv", table(*edits, header="source\ttarget\tmt"))
    create_memory(each_database.store, PAIR, "client")
    assert run("suggest --memory client") == ""
    [one] = json.loads(run("suggest --memory default --json"))["suggestions"]
    assert (one["source"], one["target"], one["mt"].rstrip("s"), one["count"]) == (
        "ölçek",
        "scale",
        "gauge",
        2,
    )
    run("add s.csv --memory default", s=run("suggest --memory default"))
    assert listed(run, "--memory default") == ["ölçek=scale preferred"]
    assert run("suggest --memory default") == ""
