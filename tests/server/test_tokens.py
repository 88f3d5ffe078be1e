import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from server.tokens import owner_token


def test_callers_that_start_together_get_one_token(home):
    with ThreadPoolExecutor(8) as pool:
        (token,) = set(pool.map(owner_token, [home] * 8))
    assert len(token) == 64
    assert token != owner_token(home / "other")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_the_owner_can_read_it(home):
    owner_token(home)
    assert stat.S_IMODE((home / "token").stat().st_mode) == 0o600


def test_an_emptied_file_never_gives_an_empty_token(home):
    owner_token(home)
    (home / "token").write_text("\n")
    assert len(owner_token(home)) == 64


def test_the_command_prints_it_and_nothing_else(tashih, home):
    assert tashih("token").stdout == f"{owner_token(home)}\n"
