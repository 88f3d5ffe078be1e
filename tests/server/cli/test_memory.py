import json

from tests.memory_helpers import log, send, table

pytest_plugins = ["tests.databases"]


def test_a_table_is_learned_listed_exported_and_forgotten(tashih, tmp_path):
    content = table(('"Çay" <b0>iç</b0>', "Drink tea", "Drink the tea"), header="source\ttarget\tmt")
    (tmp_path / "a.tsv").write_text(content + "boş\t\n", encoding="utf-8")
    tashih("memory", "create", "client", "--pair", "tr-en")
    assert "several memories" in tashih("learn", "a.tsv", "--pair", "tr-en", status=2).stderr

    learning = ("learn", "a.tsv", "--pair", "tr-en", "--memory", "client")
    assert (
        tashih(*learning).stdout
        == "a.tsv: learned 1 segment into client (tr-en) as import 1; skipped 1 empty\n"
    )
    again = json.loads(tashih(*learning, "--json").stdout)
    assert (again["learned"], again["skipped"]["known"]) == (0, 1)
    assert "a.tsv" in tashih("memory", "list").stdout

    tashih("memory", "forget", "--all", "--yes", status=2)
    tashih("memory", "export", "out.tsv")
    assert (tmp_path / "out.tsv").read_text(encoding="utf-8") == content
    assert json.loads(tashih("memory", "forget", "--import", 1, "--yes", "--json").stdout) == {"forgotten": 1}
    listed = json.loads(tashih("memory", "list", "--json").stdout)
    assert listed == {
        "memories": [
            {"name": "client", "pair": "tr-en", "references": [], "lm": None, "segments": 0, "imports": []}
        ]
    }


def test_references_and_the_language_model_are_set_and_listed(tashih, tmp_path):
    def run(*arguments):
        return json.loads(tashih("memory", *arguments, "--json").stdout)

    run("create", "arşiv", "--pair", "tr-en")
    created = run("create", "client", "--pair", "tr-en", "--reference", "arşiv")
    assert created["references"] == ["arşiv"]
    both = ["client", "arşiv"]
    assert run("set", "default", "--reference", both[0], "--reference", both[1])["references"] == both
    (tmp_path / "bert").mkdir()
    changed = run("set", "default", "--lm", "bert")
    assert (changed["references"], changed["lm"]) == (both, str((tmp_path / "bert").resolve()))
    assert run("set", "default", "--no-references")["references"] == []
    assert run("set", "client", "--lm", "None")["lm"] == "none"
    assert "client (tr-en) reads arşiv; language model: none" in tashih("memory", "list").stdout
    asked = tashih("memory", "forget", "--all", "--memory", "arşiv", input="y\n").stderr
    assert "a reference of client" in asked
    assert [one["references"] for one in run("list")["memories"]] == [[], []]


def test_forget_asks_first(sqlite, tashih):
    send(sqlite, "bir", "one")
    send(sqlite, "iki", "two")
    tashih("memory", "forget", "--yes", status=2)
    tashih("memory", "forget", "--all", input="", status=2)
    tashih("memory", "forget", "--source", "bir", input="y\n")
    assert [str(entry.source) for entry in log(sqlite)] == ["iki"]


def test_bad_input_is_one_line_and_leaves_nothing(tashih, tmp_path):
    for name in ("a.docx", "a.tsv"):
        (tmp_path / name).write_text(table(("a", "b")))
    for arguments, cause in [
        (("learn", "a.docx"), "a.docx: a manuscript has only one language"),
        (("learn", "a.tsv"), "--pair"),
        (("memory", "export", "out.xlsx"), "out.xlsx: an export ends in"),
    ]:
        [line] = tashih(*arguments, status=2).stderr.splitlines()
        assert cause in line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.docx", "a.tsv"]
