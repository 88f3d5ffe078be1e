import pytest

from lang.codes import Pair
from nmt.corpus.synthetic import traces
from nmt.training.general_text import GeneralText
from server.retraining.material import Stock, Translated, choose
from server.retraining.options import RetrainOptions
from tests.corpora import write_corpus
from tests.tuning_helpers import simulated_post_edits
from tmx.errors import InputError
from tmx.segment import Segment

PAIR = Pair("en", "de")


def test_synthetic_pairs_are_trained_on_unless_they_give_away_a_judged_one(english_german, tmp_path):
    edits = simulated_post_edits(36)
    new = [Translated(number, *map(Segment.parse, pair)) for number, pair in enumerate(edits)]
    rows = [(f"Room {n}", f"Zimmer {n}", traces(source)) for n, (source, _) in enumerate(edits)][::-1]
    options = RetrainOptions(synthetic=[write_corpus(tmp_path / "new.tsv", rows * 2, ["made_from"])])
    stock = Stock(new, [], set(), options.synthetic_pairs(PAIR))
    material = choose(stock, GeneralText([], []), english_german, lambda done, total: None)
    assert len(material.held_out) > 10 and material.synthetic == len(material.training) > 0
    made_up = material.samples[len(material.training) :]
    texts = {english_german.dialect.target.spelled(sample.target[1:-1]).strip() for sample in made_up}
    assert texts <= {
        f"Zimmer {number}" for number in {pair.id for pair in material.training} | set(material.set_aside)
    }
    assert len(texts) == material.synthetic


def test_a_file_in_other_languages_is_refused(tmp_path):
    options = RetrainOptions(synthetic=[write_corpus(tmp_path / "new.tsv", [("Open", "ਖੋਲ੍ਹੋ")])])
    with pytest.raises(InputError, match="no pair in en-de"):
        options.synthetic_pairs(PAIR)
