import psutil

from server.announcement import announced
from server.jobs.priority import give_way_to_server


def test_a_command_lowers_its_priority_only_beside_a_server(tmp_path, monkeypatch):
    asked = []
    # A process cannot raise it again, and this one has other tests to run.
    monkeypatch.setattr(psutil.Process, "nice", lambda _, value: asked.append(value))
    give_way_to_server(tmp_path)
    assert asked == []
    with announced(tmp_path, "http://127.0.0.1:1"):
        give_way_to_server(tmp_path)
    assert asked == [10]
