import subprocess
import sys

FAILING = """
import logging, threading
from server.logs import start_logging
from tmx.errors import StorageError

def fail(kind=ValueError):
    raise kind("GİZLİ".lower() if kind is ValueError else "disk is full")

start_logging()
for kind in (ValueError, StorageError):
    try:
        fail(kind)
    except Exception:
        logging.getLogger("waitress").exception("Exception while serving")
threading.Thread(target=fail).start()
"""


def test_an_exception_is_logged_without_its_words():
    log = subprocess.run([sys.executable, "-c", FAILING], capture_output=True, encoding="utf-8").stderr
    assert log.count("in fail\n") == 3
    assert log.count("ValueError\n") == 2
    assert "StorageError: disk is full" in log
    assert "GİZLİ".lower() not in log
