import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from translate.storage import tbx

from lang.codes import Pair
from tmx.exchange.languages import Languages
from tmx.glossary.concepts import clean
from tmx.glossary.reading import read_glossary
from tmx.glossary.writing import ENDINGS, glossary_pieces

PAIR = Pair("tr", "en")
edges = st.text("'\"=＝+-@#;|/,<& \t\u200b\u0301\uffff", max_size=4)
terms = st.builds("{}a{}".format, edges, edges).map(clean)


@pytest.mark.parametrize("ending", ENDINGS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(rows=st.lists(st.tuples(terms, terms, st.sampled_from(["preferred", "admitted", "deprecated"]))))
@example(
    rows=[("=a", "'=a", "preferred"), ("#a", "a / b; c", "deprecated"), ("source", "target", "admitted")]
)
def test_any_terms_come_back(tmp_path, ending, rows):
    path = tmp_path / f"a{ending}"
    path.write_bytes(b"".join(glossary_pieces(rows, PAIR, ending)))
    listed, skipped = read_glossary(path, Languages(*PAIR))
    assert ([(*one[:2], one.status.name.lower()) for one in listed], skipped) == (rows, {})


def test_another_reader_takes_the_tbx():
    written = b"".join(glossary_pieces([("ağ", "R&D net", "preferred")], PAIR, ".tbx"))
    assert [(unit.source, unit.target) for unit in tbx.tbxfile.parsestring(written).units] == [
        ("ağ", "R&D net")
    ]
