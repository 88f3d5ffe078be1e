"""What users install: the wheel, in an environment of its own that cannot see the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = {"lang": "lang", "nmt": "nmt", "tmx": "tmx", "server": "server", "migrations": "tashih_migrations"}


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy to build in, since a build leaves files behind and reuses those of the last one."""
    copy = tmp_path_factory.mktemp("source")
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source):
    run(sys.executable, "-P", "-m", "build", "--no-isolation", cwd=source)
    return next(source.glob("dist/*.whl"))


def test_the_wheel_holds_every_source_file(source, wheel):
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_the_installed_wheel_runs_the_loop(wheel, tmp_path):
    base = str(tmp_path / "environment")
    venv.create(base, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", vars={"base": base, "platbase": base})
    python, tashih = (shutil.which("python", path=paths["scripts"]), Path(paths["scripts"], "tashih"))
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel, cwd=base
    )
    # This lends the dependencies. The editable install needs its own .pth file run, which this does not do.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    for package in PACKAGES.values():
        origin = run(python, "-c", f"import {package}; print({package}.__file__)", cwd=tmp_path)
        assert Path(origin.strip()) == Path(paths["purelib"], package, "__init__.py")
    assert "serve" in run(tashih, "--help", cwd=tmp_path)

    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    output = run(python, "-X", "utf8", "examples/demo.py", cwd=tmp_path)
    report, second_paper, plain = output.split("$ tashih report")[1].split("$ tashih translate")
    assert "TER" in report
    assert "Die Autoren erklären, dass kein Interessenkonflikt besteht." in second_paper
    assert ("gemessen" in second_paper, "gemessen" in plain) == (True, False)
