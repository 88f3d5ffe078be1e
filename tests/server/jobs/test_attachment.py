import subprocess
import sys
from uuid import uuid4

from server.jobs.attachment import has_retraining_ahead
from server.usecases.post_edits import PostEdit, store_post_edits
from tests.memory_helpers import DEFAULT, PAIR
from tmx.store.retraining.jobs import State, end_job, enqueue

pytest_plugins = ["tests.databases"]


def test_the_server_stops_when_its_starter_is_killed(home):
    serve = [sys.executable, "-P", "-m", "server", "serve", "--port", "0", "--attached"]
    starter = [sys.executable, "-c", f"import subprocess; subprocess.run({serve})"]
    with subprocess.Popen(starter, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("Listening on")
        process.kill()
        # The pipes close only when the server has ended too.
        assert "Traceback" not in process.communicate(timeout=120)[1]
    assert not list(home.glob("servers/*"))


def test_it_stays_from_when_a_retraining_is_due_until_that_has_ended(sqlite):
    assert not has_retraining_ahead(sqlite.store)
    store_post_edits(sqlite, PAIR, None, [PostEdit(str(uuid4()), f"{n}", "one") for n in range(200)], *PAIR)
    assert has_retraining_ahead(sqlite.store)
    job = enqueue(sqlite.store, DEFAULT, "post-edits", {}, claimed=True)
    assert has_retraining_ahead(sqlite.store)
    with sqlite.store.writing() as connection:
        end_job(connection, job.id, State.DONE, "", {})
    assert not has_retraining_ahead(sqlite.store)
