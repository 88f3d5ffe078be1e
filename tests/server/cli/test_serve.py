import http.client
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

from server.tokens import owner_token

pytest_plugins = ["tests.commands", "tests.servers"]


def test_acknowledged_post_edits_survive_kill_9(start):
    edits = [
        {"id": str(uuid4()), "source": f"Step {n} ends.", "target": f"Schritt {n} endet."} for n in range(16)
    ]
    server = start()
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda edit: server.post("post-edits", edits=[edit])[0], edits))
    server.process.kill()
    server.process.wait()
    assert statuses == [200] * len(edits)

    _, answer = start().post("translate", segments=[{"text": edit["source"]} for edit in edits])
    assert [(s["text"], s["origin"]) for s in answer["segments"]] == [(e["target"], "memory") for e in edits]


def test_requests_that_arrive_together_each_get_their_own_answer(start):
    server = start("--pair", "en-de")
    numbers = range(20, 32)
    with ThreadPoolExecutor(len(numbers)) as pool:
        answers = pool.map(
            lambda n: server.post("translate", segments=[{"text": f"We have {n} books."}]), numbers
        )
    for number, (status, answer) in zip(numbers, answers, strict=True):
        assert status == 200
        assert str(number) in answer["segments"][0]["text"]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_it_stops_cleanly_and_has_logged_no_secret(start, home, stop):
    server = start()
    assert server.post("translate", segments=[{"text": "A confidential sentence."}])[0] == 200
    server.process.send_signal(stop)
    output = "".join(server.process.communicate(timeout=60))
    assert server.process.returncode == 0
    assert not [word for word in ("Traceback", "confidential", owner_token(home)) if word in output]


def test_a_body_over_the_limit_is_refused_in_json_by_the_app_and_by_waitress(start):
    server = start()
    for status, error in (
        server.post("translate", padding=" " * 9_000_000),
        server.post("translate", headers={"Content-Length": str(10**10)}),
    ):
        assert (status, error.keys()) == (413, {"message", "detail"})


def test_a_port_in_use_is_one_line(tashih):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        (line,) = tashih("serve", "--port", port, status=2).stderr.splitlines()
    assert line.startswith(f"tashih: cannot listen on 127.0.0.1 port {port}: ")


def test_it_says_where_it_is_and_serves_opus_cat_only_on_a_port_of_its_own(start, home):
    (home / "servers").mkdir(parents=True)
    (home / "servers" / "1.address").write_text("left by a killed server, whose number another process has")
    for name in "1.lock", "2.lock":
        (home / "servers" / name).touch()
    server = start("--opus-cat", "0")
    assert [file.read_text() for file in home.glob("servers/*.address")] == [f"http://{server.address}"]
    opus_cat = urlsplit(server.process.stdout.readline().split()[-1]).netloc
    for address, status in (opus_cat, 200), (server.address, 401):
        with closing(http.client.HTTPConnection(address)) as connection:
            connection.request("GET", "/MTRestService/ListSupportedLanguagePairs")
            assert connection.getresponse().status == status
    server.process.terminate()
    assert server.process.wait(60) == 0
    assert not list((home / "servers").iterdir())


def ask(address, path, **headers):
    with closing(http.client.HTTPConnection(address)) as connection:
        connection.request("GET", path, headers={name.replace("_", "-"): headers[name] for name in headers})
        return connection.getresponse()


def test_it_prints_a_link_that_signs_the_owner_in_once(start, run):
    server = start()
    printed, made = server.process.stdout.readline(), run("token", "--link").out
    assert printed.startswith(f"Sign in at http://{server.address}/")
    for link in printed, made:
        path = link.strip().partition(server.address)[2]
        # Without --behind-proxy, nobody is believed about TLS.
        session = ask(server.address, path, X_Forwarded_Proto="https").headers["Set-Cookie"]
        assert "Secure" not in session
        assert ask(server.address, "/users", Cookie=session.partition(";")[0]).status == 200
        assert ask(server.address, path).headers["Location"] == "/sign-in"


def test_behind_a_proxy_cookies_are_secure_and_the_journal_gets_no_link(start):
    server = start("--behind-proxy")
    cookie = ask(server.address, "/sign-in", X_Forwarded_Proto="https").headers["Set-Cookie"]
    assert cookie.startswith("__Host-")
    assert {"Secure", "HttpOnly", "Path=/", "SameSite=Lax"} <= set(cookie.split("; "))
    server.process.terminate()
    assert "code=" not in server.process.stdout.read() + server.process.stderr.read()


def test_a_misspelt_memory_for_opus_cat_stops_the_start(tashih):
    refusal = tashih("serve", "--port", 0, "--opus-cat", 0, "--opus-cat-memory", "jornal", status=2).stderr
    assert "no memory 'jornal'" in refusal
