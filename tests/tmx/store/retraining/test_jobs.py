from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.memory_helpers import DEFAULT, PAIR
from tmx.errors import Conflict, NotFound
from tmx.store.memories import create_memory
from tmx.store.retraining import jobs
from tmx.store.retraining.jobs import cancel_job, claim_next, enqueue, find_job, renew

pytest_plugins = ["tests.databases"]


def test_each_job_goes_to_one_worker(each_database):
    store = each_database.store
    queued = [enqueue(store, create_memory(store, PAIR, name), "asked", {}).id for name in "abc"]
    with ThreadPoolExecutor(6) as pool:
        claimed = list(pool.map(claim_next, [store] * 6))
    assert sorted(job.id for job in claimed if job) == queued


def test_a_memory_has_one_job_at_a_time_and_a_cancelled_one_is_lost_to_its_worker(each_database):
    store = each_database.store
    job = enqueue(store, DEFAULT, "asked", {"model": "m"}, claimed=True)
    with pytest.raises(Conflict, match=f"as job {job.id}"):
        enqueue(store, DEFAULT, "asked", {})
    assert claim_next(store) is None
    assert renew(store, job, "Training", 0.5, 60)
    assert (find_job(store, job.id).stage, find_job(store, job.id).seconds_left) == ("Training", 60)
    assert cancel_job(store, job.id).state == "cancelled"
    assert not renew(store, job, "Training", 0.6, 50)
    with pytest.raises(Conflict, match="already ended"):
        cancel_job(store, job.id)
    assert enqueue(store, DEFAULT, "asked", {}).state == "queued"


def test_a_job_whose_lease_has_lapsed_has_failed_and_blocks_no_other(each_database, monkeypatch):
    store = each_database.store
    monkeypatch.setattr(jobs, "LEASE", timedelta(seconds=-1))
    job = enqueue(store, DEFAULT, "asked", {}, claimed=True)
    enqueue(store, DEFAULT, "asked", {})
    assert find_job(store, job.id).state == "failed"
    assert not renew(store, job, "Training", 0.6, 50)


@pytest.mark.parametrize("number", [0, 1, 10**30])
def test_an_unknown_job(each_database, number):
    with pytest.raises(NotFound):
        find_job(each_database.store, number)
