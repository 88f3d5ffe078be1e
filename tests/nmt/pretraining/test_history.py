import pytest

from nmt.pretraining.history import Budget, History


@pytest.mark.parametrize(
    ("budget", "step", "seconds", "height"),
    [
        (Budget(), 49, 1, 0.5),
        (Budget(), 399, 1, 0.5),
        (Budget(minutes=10), 49, 6, 0.5),
        # On a slow machine, a tenth of the budget ends the warm-up.
        (Budget(minutes=10), 3, 60, 1),
        (Budget(minutes=10), 500, 330, 0.5),
        (Budget(minutes=10), 500, 600, 0),
        (Budget(minutes=10, steps=1000), 550, 60, 0.5),
    ],
)
def test_the_rate_follows_the_budget(budget, step, seconds, height):
    assert History(step=step, seconds=seconds).height(budget, warm_up=100) == pytest.approx(height)
