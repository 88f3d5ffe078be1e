import pytest

from nmt.metrics.significance import paired_bootstrap

OLD = [3, 9, 1, 20, 7] * 6


@pytest.mark.parametrize(
    ("changes", "lower", "higher"),
    [
        ([0] * 30, False, False),
        ([-0.1] * 30, True, False),
        ([0.1] * 30, False, True),
        ([-1, 1] * 15, False, False),
        # One lucky segment is no evidence.
        ([-15] + [0.1] * 29, False, False),
    ],
)
def test_only_a_steady_difference_is_significant(changes, lower, higher):
    found = paired_bootstrap(OLD, [old + change for old, change in zip(OLD, changes, strict=True)], [10] * 30)
    assert (found.lower, found.higher) == (lower, higher)
    assert (found.old, found.new) == pytest.approx((0.8, 0.8 + sum(changes) / 300))
