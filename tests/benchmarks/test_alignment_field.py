import random

import numpy as np
import pytest

from benchmarks.alignment.data import damaged, known
from benchmarks.alignment.field import Course, Lesson
from nmt.alignment.catalog import Method
from nmt.alignment.methods import Aligner
from nmt.alignment.side import Text


@pytest.fixture(scope="module")
def course():
    draw, lessons = random.Random(0), []
    aligner = Aligner(Method.LEXICAL, weights={"alone": -2.0, "gap": -7.0})
    for size in 8, 30:
        lengths = [draw.randint(3, 30) for _ in range(size)]
        truth = known(damaged([(["Söz " * length], ["Word " * length]) for length in lengths], draw))
        lessons.append(Lesson(aligner.begin([(Text(truth.source), Text(truth.target))]), [truth], size / 10))
    return Course(lessons)


def test_the_gradient_is_the_slope_of_the_loss(course):
    weights, step = np.random.default_rng(0).normal(size=(2, len(course.names))) * [[0.1], [0.002]]
    rise = course.loss(weights + step)[0] - course.loss(weights - step)[0]
    assert 2 * step @ course.loss(weights)[1].sum(0) == pytest.approx(rise, rel=0.01)


def test_a_fit_learns_that_lengths_matter(course):
    weights = course.fit({}, {}, 1.0)
    fitted = np.array(list(weights.values()))
    assert course.loss(fitted)[0] < course.loss(0 * fitted)[0] / 4
    assert weights["length error"] < 0
