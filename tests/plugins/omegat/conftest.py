import shutil

import pytest

from plugins.omegat.build import OMEGAT


@pytest.fixture(scope="session", autouse=True)
def _tools():
    if not (OMEGAT.exists() and all(map(shutil.which, ("javac", "Xvfb", "xdotool")))):
        pytest.skip("needs Debian's omegat, junit4, xvfb and xdotool, and a JDK")
