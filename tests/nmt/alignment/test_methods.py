import random
from itertools import chain

import numpy as np
import pytest

from benchmarks.alignment.data import Known, damaged, documents, known, strict_scores
from nmt.alignment.catalog import Method
from nmt.alignment.lattice import Links, Spans
from nmt.alignment.meanings import Likeness, Meaning, Meanings
from nmt.alignment.methods import Aligner
from nmt.alignment.side import Side, Text
from nmt.alignment.spelling import keys_of
from nmt.alignment.vecalign import costs
from nmt.alignment.weights import LEXICAL
from tests.abstracts import ENGLISH, RECIPE, TURKISH


def aligned(truths, dictionary=()):
    pairs = [(Text(truth.source), Text(truth.target)) for truth in truths]
    return Aligner(Method.LEXICAL, dictionary=dictionary)(pairs)


def f1(truths, alignments):
    answers = [[(tuple(link.source), tuple(link.target)) for link in one.links] for one in alignments]
    return strict_scores(truths, answers)[2]


def ciphered(count, draw, lengths=(5, 20)):
    """Two languages that share nothing but the lengths of their sentences, and their dictionary."""
    words = {
        "".join(draw.choices("bdfgklmnprst", k=4)): "".join(
            map(chr, draw.choices(range(0x4E00, 0x5E00), k=1))
        )
        for _ in range(150)
    }
    sentences = [draw.sample(list(words), draw.randint(*lengths)) for _ in range(count)]
    return [([" ".join(one) + "."], ["".join(map(words.get, one)) + "。"]) for one in sentences], words


def test_a_missing_chapter_is_found_with_no_word_in_common():
    rows, _ = ciphered(400, random.Random(0))
    truths = [known((own, other * (not 100 <= at < 220)) for at, (own, other) in enumerate(rows))]
    assert f1(truths, aligned(truths)) > 0.98


def test_short_documents_share_one_dictionary():
    draw = random.Random(1)
    rows, _ = ciphered(300, draw, (9, 11))
    truths = [known(damaged(rows[at : at + 6], draw, 0.1, 0)) for at in range(0, 300, 6)]
    alone = [aligned([truth])[0] for truth in truths]
    assert f1(truths, aligned(truths)) > max(0.97, f1(truths, alone) + 0.05)


def test_a_given_dictionary_decides_where_lengths_cannot():
    rows, words = ciphered(8, random.Random(2), (10, 10))
    rows[1:3] = (rows[1][0], []), rows[2]
    rows[4:6] = rows[4], ([], rows[5][1])
    truths = [known(rows)]
    assert f1(truths, aligned(truths)) < f1(truths, aligned(truths, list(words.items()))) == 1


@pytest.mark.parametrize("source", [["A."], ["…"], ["7"] * 30, ["söz " * 5000], TURKISH])
@pytest.mark.parametrize("target", [["B."], ENGLISH * 9])
def test_every_sentence_is_in_one_link_in_order(source, target):
    (alignment,) = aligned([Known(source, target, [])])
    assert list(chain(*(link.source for link in alignment.links))) == list(range(len(source)))
    assert list(chain(*(link.target for link in alignment.links))) == list(range(len(target)))
    assert all(0 <= link.confidence <= 1 for link in alignment.links)


def test_an_unrelated_pair_among_others_gives_no_pairs():
    wrong, right = aligned([Known(TURKISH, RECIPE, []), Known(TURKISH, ENGLISH, [])])
    assert right.related and not wrong.related
    assert not any(link.is_pair for link in wrong.links)


def test_punjabi(shared):
    (rows,) = documents(shared, "testsets/flores200-devtest", "en", "pa")
    truths = [known(damaged(rows[700:900], random.Random(0)))]
    assert f1(truths, aligned(truths)) > 0.93


def test_names_and_numbers_meet_across_scripts():
    assert len({keys_of(name).long_sound for name in ("Washington", "Вашингтон", "ਵਾਸ਼ਿੰਗਟਨ")} - {""}) == 1
    assert keys_of("੨੦੧੯").number == keys_of("2019").number == "2019"


def test_every_weight_is_of_a_feature():
    aligning = Aligner(Method.LEXICAL).begin([(Text(TURKISH), Text(ENGLISH))])
    _, links = next(aligning.lattice.blocks())
    names = {name for name, _ in chain(aligning.lasting_features(links), aligning.learned_features(links))}
    assert names == LEXICAL.keys() - {"alone", "leaning alone", "gap", "in a gap"}


def test_vecaligns_cost_by_plain_arithmetic():
    def meanings(*vectors):
        side = Side([Text(["word"] * len(vectors))], {})
        return Meanings([Meaning(np.array(vector), np.zeros((1, 2), np.int8)) for vector in vectors], side)

    likeness = Likeness(meanings([1, 0], [0, 1]), meanings([1, 0], [0, 1]))
    two_to_one = Links(Spans(np.array([0]), np.array([2])), Spans(np.array([0]), np.array([1])))
    cosine = 0.5**0.5
    assert costs(likeness, two_to_one) == pytest.approx((1 - cosine) * 2 / (1 - (cosine + 0.5) / 2))


def test_progress_moves_within_one_document():
    truth, reports = known(ciphered(200, random.Random(3))[0]), []
    Aligner(Method.LEXICAL)(
        [(Text(truth.source), Text(truth.target))], lambda *told: reports.append(told[1:])
    )
    assert reports == sorted(reports) and reports[-1] == (400, 400)
    assert {4 * done // total for done, total in reports[:-1]} == {0, 1, 2, 3}


def test_a_document_all_in_small_letters_has_no_telling_ones():
    side = Side([Text(["bir.", "iki.", "Üç."]), Text(["One.", "two.", "Three."])], {})
    assert side.begins_small.tolist() == [False, False, False, False, True, False]


def test_only_brackets_that_pair_across_sentences_are_cut():
    side = Side([Text(["a) One (two).", "See (Nov.", "1956).", "Both 1) and 2).", "So :("])], {})
    assert side.open_brackets.tolist() == [0, 1, -1, 0, 0]
