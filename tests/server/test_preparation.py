import threading

import pytest

from nmt.errors import ModelError
from server.preparation import Preparation


def test_a_load_runs_once_shows_its_stage_and_can_be_tried_again_after_failing():
    preparation, reported, go, runs = Preparation(), threading.Event(), threading.Event(), []

    def load():
        runs.append(1)
        preparation.report("downloading", 3, 10)
        reported.set()
        go.wait()
        raise ModelError("no network")

    preparation.advance("model", load)
    reported.wait()
    assert preparation.advance("model", load) == ("downloading", 3, 10)
    go.set()
    with pytest.raises(ModelError):
        while preparation.advance("model", load):
            pass
    assert runs == [1]
    while preparation.advance("model", lambda: runs.append(2)):
        pass
    assert runs == [1, 2]
