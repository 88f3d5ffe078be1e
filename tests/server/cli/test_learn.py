"""Pre-filled files and old memories, as an agency hands them in."""

from pathlib import Path

import pytest

from tests.jobs import CONFIRMED, MT, REVIEWED, billed, edit, job, write
from tests.memory_helpers import DEFAULT, current, dump, log, table, tmx, tu

pytest_plugins = ["tests.databases", "tests.commands"]

HEART, LUNG = "kalp hızlı atar", "akciğer yavaş dolar"
RAW, EDITED, REVISED = "the heart beat fast", "the heart beats fast", "the heart beats quickly"
LUNG_RAW, LUNG_EDITED = "the lung fill slowly", "the lung fills slowly"
TURKISH = "Hastaların çoğunda ameliyattan sonra belirgin bir iyileşme görüldü."
ENGLISH = "Most of the patients improved markedly after the operation."


def prefilled(name="in.xlf", marks=MT):
    return job(name, (HEART, RAW, marks), (LUNG, LUNG_RAW, marks))


def teach(run, *pairs, memory="default"):
    run("learn", write("taught.tsv", table(*pairs)), "--pair", "tr-en", "--memory", memory)


@pytest.mark.parametrize(
    ("marks", "origin"), [(MT, "mt"), ("", "unknown"), ('state-qualifier="fuzzy-match"', "memory")]
)
@pytest.mark.parametrize("afterwards", [False, True])
def test_existing_targets_are_the_starting_texts(run, sqlite, marks, origin, afterwards):
    if not afterwards:
        assert "2 left as they were (2 " in run("translate", prefilled(marks=marks), "-o", "out.xlf").err
    edit(prefilled(marks=marks), (RAW, EDITED), to="renamed.xlf")
    result = run("learn", "renamed.xlf", "--json", *(["--before", "in.xlf"] if afterwards else []))
    assert (result["learned"], result["skipped"]["untouched"]) == (1, 1)
    assert billed(run, "renamed.xlf", "mt", "origin", "ter") == [(RAW, origin, 25), (LUNG_RAW, origin, 0)]
    assert current(sqlite, LUNG) is None


def test_the_original_may_be_named_after_the_file_was_learned(run):
    job("done.xlf", (HEART, EDITED, CONFIRMED), (LUNG, LUNG_RAW, CONFIRMED))
    run("learn", "done.xlf")
    assert run("report", "done.xlf", "--json")["ter"] is None
    for _ in range(2):
        assert run("learn", "done.xlf", "--before", prefilled(), "--json")["files"][0]["pass"] == 1
    assert run("learn", "done.xlf", "--json")["files"][0]["import"] is None
    report = run("report", "--json")
    assert (report["stored"], report["ter"], run("report", "done.xlf", "--json")["ter"]) == (2, 12.5, 12.5)


def test_originals_are_found_in_a_folder_by_their_sources(run):
    for name, (source, raw, edited) in {
        "a": (HEART, RAW, EDITED),
        "b": (LUNG, LUNG_RAW, LUNG_EDITED),
    }.items():
        job(f"in/{name}.xlf", (source, raw, MT))
        job(f"out/{source}.xlf", (source, edited, MT))
    assert run("learn", "out", "--before", "in", "--json")["learned"] == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (("in.xlf", "done.xlf"), "are the two swapped?"),
        (("done.xlf", "other.xlf"), "it is not its original"),
        (("done.xlf", "german.xlf"), "no file in tr-en"),
        (("done.xlf", "a.txt"), "needs the XLIFF or PO file"),
        (("a.tmx", "in.xlf"), "is for XLIFF and PO"),
    ],
)
def test_a_wrong_original_is_refused(run, home, files, cause):
    prefilled()
    job("done.xlf", (HEART, EDITED, CONFIRMED), (LUNG, LUNG_EDITED, CONFIRMED))
    job("other.xlf", ("başka", "other", MT))
    job("german.xlf", (HEART, "Herz", MT), pair=("tr", "de"))
    write("a.txt", HEART), write("a.tmx", tmx(tu(HEART, RAW)))
    assert cause in run("learn", files[0], "--before", files[1], status=2).err
    assert not home.exists()


def test_another_engines_draft_is_not_taken_for_an_edit_of_our_suggestion(run):
    teach(run, (HEART, EDITED))
    run("translate", job("ours.xlf", (HEART, "", "")), "-o", "ours.xlf")
    assert run("learn", prefilled(), "--json")["skipped"]["draft"] == 2


def test_replacing_spares_an_edit_that_still_has_the_marks_of_mt(run):
    run("translate", prefilled(), "-o", "job.xlf")
    teach(run, (HEART, REVISED), (LUNG, LUNG_EDITED))
    edit("job.xlf", (RAW, EDITED))
    result = run("translate", "job.xlf", "-o", "job.xlf", "--replace", "mt", "--json")
    assert (result["replaced"], result["left"]["draft"]) == (1, 1)
    assert run("translate", "job.xlf", "--replace", "mt", "--json")["replaced"] == 0
    assert run("translate", "job.xlf", "--replace", "drafts", "--json")["replaced"] == 1
    run("learn", "job.xlf")
    assert billed(run, "job.xlf", "mt", "target") == [(RAW, EDITED), (LUNG_EDITED, LUNG_EDITED)]


def test_a_long_file_is_filled_in_order(run, monkeypatch):
    monkeypatch.setattr("server.usecases.translation.document._SEGMENTS_AT_ONCE", 2)
    teach(run, (HEART, EDITED), (LUNG, LUNG_EDITED))
    job("a.xlf", *((source, "", "") for source in (HEART, LUNG, "12", HEART, LUNG)))
    texts = [segment["text"] for segment in run("translate", "a.xlf", "--json")["segments"]]
    assert texts == [EDITED, LUNG_EDITED, "12", EDITED, LUNG_EDITED]


def test_a_warning_becomes_a_note(run):
    teach(run, ("kalp 60 kez atar", "the heart beats 70 times"))
    job("a.xlf", ("kalp 60 kez atar", "", ""))
    warning, *_ = run("translate", "a.xlf", "-o", "noted.xlf", "--json")["segments"][0]["warnings"]
    assert f'<note from="tashih">{warning}</note>' in Path("noted.xlf").read_text(encoding="utf-8")
    assert "<note" not in run("translate", "noted.xlf", "--no-notes").out
    assert run("learn", "noted.xlf", "--json")["files"][0]["import"] is None


def test_the_same_original_may_be_translated_in_several_ways(run):
    teach(run, (HEART, REVISED), (LUNG, LUNG_EDITED))
    job("in.xlf", (HEART, RAW, MT), (LUNG, LUNG_RAW, 'state="new"'))
    assert [run("translate", "in.xlf", "--replace", "mt", "--json")["replaced"] for _ in range(2)] == [1, 1]
    run("translate", "in.xlf", "-o", "job.xlf")
    run("learn", edit("job.xlf", (RAW, EDITED)))
    assert billed(run, "job.xlf", "mt") == [(RAW,), (LUNG_RAW,)]


def test_a_known_file_may_be_delivered_again_with_other_drafts(run):
    teach(run, (HEART, REVISED), (LUNG, LUNG_EDITED))
    run("translate", job("empty.xlf", (HEART, "", ""), (LUNG, "", "")))
    run("translate", prefilled(), "-o", "job.xlf")
    assert run("learn", edit("job.xlf", (RAW, EDITED)), "--json")["learned"] == 1
    assert billed(run, "job.xlf", "mt") == [(RAW,), (LUNG_RAW,)]


def test_a_report_names_each_file_once(run, each_database):
    entries = f'msgid "{HEART}"\nmsgstr "{RAW}"\n\nmsgid "{LUNG}"\nmsgstr "{LUNG_RAW}"\n'
    run("learn", write("a.po", entries), "--pair", "tr-en")
    run("learn", edit("a.po", (RAW, EDITED), to="b.po"), "--pair", "tr-en")
    run("learn", job("1/paper.xlf", ("bir", "one", CONFIRMED)), job("2/paper.xlf", ("iki", "two", CONFIRMED)))
    files = run("report", "--json")["files"]
    assert [(row["file"], row["stored"]) for row in files] == [("b.po", 2), ("paper", 1), ("paper (2)", 1)]


def test_each_clients_file_goes_back_to_its_memory(run, each_database):
    for client, source in (("acme", HEART), ("beta", LUNG)):
        run("memory", "create", client, "--pair", "tr-en")
        teach(run, (source, "first text"), memory=client)
        name = job(f"{client}/paper.xlf", (source, "", ""))
        run("translate", name, "-o", name, "--memory", client, "--no-notes")
        assert not any(
            word in Path(name).read_text(encoding="utf-8") for word in (client, "alt-trans", "tashih")
        )
        edit(name, ("first text", f"{client} text"), to=f"back/{client}/paper.en.xlf")
    assert [file["memory"] for file in run("learn", "back", "--json")["files"]] == ["acme", "beta"]
    assert billed(run, "back/beta/paper.en.xlf", "mt", "target") == [("first text", "beta text")]
    assert "several memories" in run("report", "paper.en.xlf", status=2).err
    assert "name one with --memory" in run("learn", prefilled(), status=2).err

    run("translate", "back/acme/paper.en.xlf", "--memory", "beta")
    assert "several memories (acme, beta)" in run("learn", "back/acme", status=2).err


def test_a_file_handed_back_twice_counts_once(run, each_database):
    run("translate", prefilled(), "-o", "job.xlf")
    run("learn", edit("job.xlf", (RAW, EDITED)))
    run("translate", "job.xlf", "-o", "job.xlf", "--no-notes")
    run("learn", edit("job.xlf", (EDITED, REVISED), (LUNG_RAW, LUNG_EDITED), to="v2.xlf"), "in.xlf")
    stored = dump(each_database)
    run("learn", "v2.xlf")
    assert dump(each_database) == stored
    for report in (run("report", "--json"), run("report", "v2.xlf", "--json")):
        assert (report["edits"], report["source_words"]) == (3, 6)
    assert "is not as it was handed back" in run("report", "job.xlf").err

    run("memory", "forget", "--import", "2", "--yes")
    assert billed(run, "job.xlf", "ter") == [(25,), (0,)]


@pytest.mark.parametrize("told_by", ["sign-off", "before", "translate"])
def test_a_reviser_is_measured_from_the_editors_text(run, told_by):
    run("translate", prefilled(), "-o", "job.xlf")
    run("learn", job("edited.xlf", (HEART, EDITED, CONFIRMED), (LUNG, LUNG_EDITED, CONFIRMED)))
    if told_by == "translate":
        run("translate", "edited.xlf")
    marks = REVIEWED if told_by == "sign-off" else CONFIRMED
    job("revised.xlf", (HEART, "a heart beats quickly", marks), (LUNG, LUNG_EDITED, CONFIRMED))
    run("learn", "revised.xlf", *(["--before", "edited.xlf"] if told_by == "before" else []))
    run("learn", job("revised.xlf", (HEART, REVISED, marks), (LUNG, LUNG_EDITED, marks)))
    run("learn", "edited.xlf")

    revision = [(EDITED, "human", 25), (LUNG_EDITED, "human", 0)]
    assert billed(run, "revised.xlf", "mt", "origin", "ter") == revision
    assert billed(run, "edited.xlf", "mt", "ter") == [(RAW, 25), (LUNG_RAW, 25)]
    assert billed(run, "edited.xlf", "mt", "origin", "ter", options=("--pass", "2")) == revision
    assert "no pass 3, only 1, 2" in run("report", "revised.xlf", "--pass", "3", status=2).err


def test_memoq_names_a_reviser(run):
    def hand_back(target, user):
        marks = f'xmlns:mq="MQXliff" mq:status="ManuallyConfirmed" mq:lastchanginguser="{user}"'
        return run("learn", job("a.mqxliff", (HEART, target, "", marks)), "--json")["files"][0]["pass"]

    assert [hand_back(RAW, "editor"), hand_back(EDITED, "editor"), hand_back(REVISED, "reviser")] == [1, 1, 2]


def test_a_reviser_is_measured_though_the_editors_file_was_never_learned(run):
    run("translate", prefilled(), "-o", "job.xlf")
    run("translate", job("job.xlf", (HEART, EDITED, CONFIRMED), (LUNG, LUNG_RAW, MT)))
    run("learn", job("job.xlf", (HEART, REVISED, REVIEWED), (LUNG, LUNG_RAW, MT)))
    assert billed(run, "job.xlf", "mt") == [(EDITED,), (LUNG_RAW,)]


@pytest.mark.parametrize("name", ["a.xlf", "a.tsv"])
def test_measuring_teaches_nothing_until_the_file_is_learned(run, each_database, name):
    if name == "a.xlf":
        arguments = job(name, (HEART, EDITED, CONFIRMED), (LUNG, LUNG_RAW, MT)), "--before", prefilled()
    else:
        arguments = write(name, table((HEART, EDITED, RAW), header="source\ttarget\tmt")), "--pair", "tr-en"
    assert "measured 1 segment without teaching" in run("learn", *arguments, "--no-teach").out
    similar = each_database.matcher.find(DEFAULT, [HEART])
    assert (current(each_database, HEART), log(each_database), similar) == (None, [], [[]])
    assert run("memory", "export", "out.tmx", "--json")["segments"] == 0
    measured = run("report", "--json")
    assert run("learn", *arguments, "--json")["learned"] == 1
    assert (measured["ter"], run("report", "--json"), current(each_database, HEART)) == (25, measured, EDITED)


def test_a_folder_of_old_memories(run, sqlite):
    write("old/a.TMX", tmx(tu("bir\x0b", "one&#x1F;"), header='srclang="en"'))
    write("old/2019/b.csv", f"source;target\niki;two\x07\n{ENGLISH};{TURKISH}\n")
    write("old/german.tmx", tmx(tu("üç", "drei")).replace('"en"', '"de"'))
    write("old/notes.docx", "-"), write("old/.hidden.tmx", "-"), write("old/.git/c.tmx", "-")
    printed = run("learn", "old", "--pair", "tr-en").out.replace("\\", "/").splitlines()
    assert printed == [
        "old/2019/b.csv: learned 1 segment into default (tr-en) as import 1; "
        "skipped 1 set aside as in the wrong language; dropped 1 control character",
        f"  line 3: {ENGLISH} | {TURKISH[:59]}…",
        "  To keep these, learn the file again with --any-language.",
        "old/a.TMX: learned 1 segment into default (tr-en) as import 2; dropped 2 control characters",
        "Passed over old/german.tmx: no unit is in tr-en; the file has de, tr",
    ]
    assert [current(sqlite, source) for source in ("bir", "iki", ENGLISH)] == ["one", "two", None]
    assert run("learn", "old", "--pair", "tr-en", "--any-language", "--json")["learned"] == 1
    assert "no unit is in fr-en" in run("learn", "old/german.tmx", "--pair", "fr-en", status=2).err
    Path("empty").mkdir()
    assert "the folder has no file" in run("learn", "empty", status=2).err


def test_the_short_pairs_of_a_swapped_memory_are_set_aside_too(run):
    units = [tu(f"{ENGLISH} {n}", f"{TURKISH} {n}") for n in range(10)]
    write("a.tmx", tmx(*units, tu("Yes", "Evet"), tu(TURKISH, ENGLISH)))
    [file] = run("learn", "a.tmx", "--json")["files"]
    assert (file["learned"], file["skipped"]["wrong_language"]) == (1, 11)
    assert file["set_aside"][-1] == {"place": "unit 11", "source": "Yes", "target": "Evet"}
