"""A disk that is small enough to fill. Load with `pytest_plugins = ["tests.disks"]`."""

from contextlib import ExitStack

import pytest

from benchmarks.faults import troubles


@pytest.fixture
def small_disk():
    with ExitStack() as stack:
        try:
            disk = stack.enter_context(troubles.small_disk())
        except OSError as error:
            pytest.skip(f"cannot mount a tmpfs, which needs root: {error}")
        yield disk
