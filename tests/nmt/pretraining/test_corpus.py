from nmt.corpus.synthetic import Synthetic, traces
from nmt.pretraining.corpus import Corpus, Text

PAIRS = [Text(form.format(n), f"{n} {form}") for n in range(200) for form in ("Işık {}.", "ışık {}")]


def test_a_held_out_source_is_not_trained_on_in_another_spelling():
    corpus = Corpus.of(PAIRS, len(PAIRS))
    training, validation, test = ({pair.target.split()[0] for pair in part} for part in corpus[:3])
    assert (len(training), len(validation), len(test), corpus.unused) == (180, 10, 10, 20)
    assert len(training | validation | test) == 200


def test_order_and_repeats_make_no_difference():
    assert Corpus.of(PAIRS, 0).fingerprint == Corpus.of(PAIRS[::-1] + PAIRS, 0).fingerprint
    assert Corpus.of(PAIRS, 0).fingerprint != Corpus.of(PAIRS[:-2], 0).fingerprint


def test_synthetic_pairs_change_only_the_training_part_and_give_nothing_away():
    real = Corpus.of(PAIRS, len(PAIRS))
    made_up = [Synthetic(f"Yapay {n}", f"Made up {n}", traces(f"ışık {n}")) for n in range(200)]
    corpus = Corpus.of(PAIRS, len(PAIRS) + 200, made_up)
    assert (corpus.validation, corpus.test) == (real.validation, real.test)
    added = set(corpus.training) - set(real.training)
    assert {pair.source.split()[1] for pair in added} == {pair.target.split()[0] for pair in real.training}
    assert (corpus.synthetic, corpus.unused) == (180, 40)
