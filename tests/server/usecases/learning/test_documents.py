import pytest

from server.usecases.learning.learn import learn_files
from server.usecases.post_edits import ter_of
from tests.memory_helpers import PAIR, current, learn, log, show
from tmx.documents.document import Suggestion
from tmx.documents.reading import open_document
from tmx.errors import InputError
from tmx.exchange.languages import Languages, key_if_known
from tmx.segment import Segment
from tmx.store.entry import Skip
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]

MT, EDITED = "the heart beat fast", "the heart beats fast"
DRAFT = "needs-review-translation"


def xliff(target, state=None, kept=None, unit=""):
    state = f' state="{state}"' if state else ""
    kept = f'<alt-trans origin="MT"><target>{kept}</target></alt-trans>' if kept else ""
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        '<file original="paper" source-language="tr-TR" target-language="en-GB" datatype="plaintext"><body>'
        f'<trans-unit id="1" {unit}><source>kalp hızlı atar</source><target{state}>{target}</target>{kept}'
        "</trans-unit></body></file></xliff>"
    )


def po(target):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    return f'{header}msgid "kalp hızlı atar"\nmsgstr "{target}"\n'


@pytest.mark.parametrize(
    ("document", "shown", "outcome"),
    [
        (xliff(MT, DRAFT, kept=MT), [], Skip.UNTOUCHED),
        (xliff(MT), [MT], Skip.UNTOUCHED),
        (xliff('the <g id="7">heart</g>\n beat fast '), [MT], Skip.UNTOUCHED),
        (xliff(MT), [MT, "a later suggestion"], Skip.UNTOUCHED),
        (xliff(MT, DRAFT, kept="an earlier suggestion"), [MT], Skip.UNTOUCHED),
        (xliff(MT, "translated", kept=MT), [], 0),
        (xliff(MT, "signed-off"), [MT, "a later suggestion"], 0),
        (xliff(EDITED, DRAFT, kept=MT), ["a later suggestion"], 25),
        (xliff(EDITED, DRAFT), [MT], 25),
        (xliff(EDITED), ["an earlier suggestion", MT], 25),
        (xliff(EDITED, DRAFT), [], Skip.DRAFT),
        (xliff(EDITED), [], None),
        (xliff(EDITED, "final"), [], None),
        (xliff(EDITED, unit='translate="no"'), [MT], Skip.LOCKED),
        (xliff(""), [MT], Skip.EMPTY),
    ],
)
def test_what_is_learned_and_its_ter(sqlite, tmp_path, document, shown, outcome):
    for suggestion in shown:
        show(sqlite, "kalp hızlı atar", suggestion)
    result = learn(sqlite, tmp_path / "a.xlf", document, languages=None)
    ters = [ter_of(entry.effort) for entry in log(sqlite)]
    assert [*result.skipped, *ters] == [outcome]


def test_the_suggestion_for_this_place_is_preferred(each_database, tmp_path):
    path = tmp_path / "a.xlf"
    path.write_text(xliff(EDITED), encoding="utf-8")
    show(each_database, "kalp hızlı atar", MT, document="paper", place=open_document(path).units[0].place)
    show(each_database, "kalp hızlı atar", "shown elsewhere later")
    learn(each_database, path)
    [entry] = log(each_database)
    assert (str(entry.start.target), entry.source_tag, entry.target_tag) == (MT, "tr-TR", "en-GB")


def test_another_memorys_suggestion_is_recognised_but_never_copied(each_database, tmp_path):
    create_memory(each_database.store, PAIR, "client")
    show(each_database, "kalp hızlı atar", MT, memory="client")
    learn(each_database, tmp_path / "a.xlf", xliff(EDITED), memory="default")
    untouched = learn(each_database, tmp_path / "a.xlf", xliff(MT), memory="default")
    assert untouched.skipped == {Skip.UNTOUCHED: 1}
    assert [entry.start for entry in log(each_database)] == [None]


@pytest.mark.parametrize(("ending", "write"), [("xlf", xliff), ("po", po)])
def test_renaming_adds_nothing_yet_going_back_counts(each_database, tmp_path, ending, write):
    added = []
    for version, target in enumerate("AABBAA"):
        added.append(learn(each_database, tmp_path / f"v{version}.{ending}", write(target)).stored.added)
        assert current(each_database, "kalp hızlı atar") == target
    assert added == [1, 0, 1, 0, 1, 0]


def test_going_back_counts_though_the_memory_has_since_offered_that_text(sqlite, tmp_path):
    for target in "ABA":
        learn(sqlite, tmp_path / "a.xlf", xliff(target, DRAFT, kept=MT))
        show(sqlite, "kalp hızlı atar", target, origin="memory")
    assert current(sqlite, "kalp hızlı atar") == "A"


@pytest.mark.parametrize(("ending", "write"), [("xlf", xliff), ("po", po)])
def test_a_filled_file_carries_its_starting_text(sqlite, tmp_path, ending, write):
    path = tmp_path / f"a.{ending}"
    path.write_text(write(""), encoding="utf-8")
    document = open_document(path)
    document.fill(document.units[0], Suggestion(Segment.parse(MT), "mt", "model-1"))
    filled = document.to_bytes("en").decode()
    assert learn(sqlite, path, filled).skipped == {Skip.UNTOUCHED: 1}

    target = f'msgstr "{MT}' if ending == "po" else MT
    learn(sqlite, path, filled.replace(target, target.replace(MT, EDITED), 1))
    assert [(ter_of(entry.effort), entry.start.engine) for entry in log(sqlite)] == [(25, "model-1")]


def units(*pairs):
    body = "".join(
        f'<trans-unit id="{n}"><source>{source}</source><target>{target}</target></trans-unit>'
        for n, (source, target) in enumerate(pairs)
    )
    return f'<xliff version="1.2"><file original="paper"><body>{body}</body></file></xliff>'


@pytest.mark.parametrize(
    ("shown", "returned", "learned"),
    [
        ([("Bir.", "One."), ("İki.", "Two.")], [("Bir. İki.", "One. Two.")], []),
        ([("Bir.", "One."), ("İki.", "Two.")], [("Bir.İki.", "One.Two.")], []),
        ([("Bir.", "One."), ("İki.", "Two.")], [("Bir. İki.", "One, two.")], ["One, two."]),
        ([("Bir. İki.", "One. Two.")], [("Bir.", "One."), ("İki.", "Two.")], []),
        ([("bir ve iki", "one and two")], [("bir ve", "one and"), ("iki", "two")], []),
        ([("Bir. İki.", "One. Two.")], [("Bir.", "One."), ("İki.", "Second.")], ["Second."]),
        ([("Bir. İki.", "One. Two.")], [("Bir.", "One."), ("İki.", "Two."), ("Tek.", "One.")], ["One."]),
    ],
)
def test_mt_is_known_again_after_a_tool_has_split_or_joined_it(sqlite, tmp_path, shown, returned, learned):
    for source, target in shown:
        show(sqlite, source, target)
    learn(sqlite, tmp_path / "a.xlf", units(*returned))
    assert [str(entry.target) for entry in log(sqlite)] == learned


def test_mt_is_known_again_after_a_tool_has_segmented_a_paragraph(sqlite, tmp_path):
    sources, targets = ([f"{word} {n}." for n in range(12)] for word in ("Cümle", "Sentence"))
    show(sqlite, " ".join(sources), " ".join(targets))
    source, target = (
        " ".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in enumerate(side))
        for side in (sources, targets)
    )
    content = units(("", target)).replace("</source>", f"</source><seg-source>{source}</seg-source>")
    assert learn(sqlite, tmp_path / "a.xlf", content).skipped == {Skip.UNTOUCHED: 12}


def test_a_wrong_pair_is_refused_before_a_database_exists(sqlite, home, tmp_path):
    with pytest.raises(InputError, match="from tr-TR to en-GB, not en-tr"):
        learn(sqlite, tmp_path / "a.xlf", xliff(EDITED), Languages("en", "tr"))
    assert not home.exists()


def test_two_regions_of_one_language_have_their_own_memory(sqlite, tmp_path):
    result = learn(sqlite, tmp_path / "a.xlf", xliff(EDITED).replace("tr-TR", "en-US"), languages=None)
    assert (result.stored.added, result.stored.memory.pair) == (1, ("en-US", "en-GB"))


def test_every_sample_document_is_learned_once(sqlite, shared):
    paths = sorted((shared / "formats" / "valid").glob("*xliff*/*"))
    added = 0
    for path in paths:
        document = open_document(path)
        source, target = key_if_known(document.source_lang), key_if_known(document.target_lang)
        languages = None if source and target else Languages(source or "en", target or "pa")
        added += learn_files(sqlite, [path], languages)[0].stored.added
        assert learn_files(sqlite, [path], languages)[0].stored.added == 0, path.name
    assert added > 100
