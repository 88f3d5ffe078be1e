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
