import threading

from server.jobs.repeating import repeating


def test_a_failure_that_goes_on_is_logged_once(caplog):
    failures, done = [True, True, True, False, True], threading.Event()

    def step(_stop):
        if not failures:
            done.set()
        elif failures.pop(0):
            raise OSError("full")

    with repeating("tally", step, 0.001):
        done.wait()
    assert len(caplog.records) == 2
