"""Builds the plugin's jar with JDK 17, against Debian's OmegaT: python -m plugins.omegat.build"""

import subprocess
import tempfile
import zipfile
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from server.omegat.install import JAR

SOURCES = Path(__file__).parent / "src"
HEADLESS = Path(__file__).parent / "headless"
OMEGAT = Path("/usr/share/omegat/OmegaT.jar")


def manifest() -> dict[str, str]:
    return {
        "OmegaT-Plugins": "tashih.omegat.Plugin",
        # Without a category 6.1 ignores the jar, and says nothing.
        "Plugin-Category": "machinetranslator",
        "Plugin-Name": "Tashih",
        "Plugin-Version": version("tashih"),
        "Plugin-Description": "Machine translation that learns from post-edits",
    }


def compile_java(folders: Iterable[Path], classes: Path, libraries: Iterable[Path]) -> None:
    # Debian's jars name others that may be absent, which is all that the `path` warning would say.
    options = ["--release", "8", "-encoding", "UTF-8", "-proc:none", "-Xlint:all,-path,-options", "-Werror"]
    paths = ["-cp", ":".join(map(str, libraries)), "-d", str(classes)]
    sources = sorted(file for folder in folders for file in folder.rglob("*.java"))
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", *options, *paths, *sources], check=True)


def write_jar(jar: Path, classes: Path, fields: dict[str, str]) -> None:
    """Sorted, undated and uncompressed, so that the same classes give the same bytes."""
    lines = "".join(f"{name}: {value}\r\n" for name, value in {"Manifest-Version": "1.0", **fields}.items())
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr(zipfile.ZipInfo("META-INF/MANIFEST.MF"), lines + "\r\n")
        for file in sorted(classes.rglob("*.class")):
            archive.writestr(zipfile.ZipInfo(file.relative_to(classes).as_posix()), file.read_bytes())


def build(jar: Path) -> None:
    with tempfile.TemporaryDirectory() as classes:
        compile_java([SOURCES], Path(classes), [OMEGAT])
        write_jar(jar, Path(classes), manifest())


if __name__ == "__main__":
    build(JAR)
