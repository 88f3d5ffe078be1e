"""Builds the plugin's jar with JDK 17, against Debian's OmegaT: python -m plugins.omegat.build"""

import subprocess
import tempfile
import zipfile
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from server.omegat.install import JAR

SOURCES = Path(__file__).parent / "src"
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


def compile_java(sources: Path, classes: Path, libraries: Iterable[Path]) -> None:
    # Debian's jars name others that may be absent, which is all that the `path` warning would say.
    options = ["--release", "8", "-encoding", "UTF-8", "-proc:none", "-Xlint:all,-path,-options", "-Werror"]
    paths = ["-cp", ":".join(map(str, libraries)), "-d", str(classes)]
    subprocess.run(["javac", *options, *paths, *sorted(sources.rglob("*.java"))], check=True)


def write_jar(jar: Path, classes: Path, fields: dict[str, str]) -> None:
    """Sorted, undated and uncompressed, so that the same classes give the same bytes."""
    lines = "".join(f"{name}: {value}\r\n" for name, value in {"Manifest-Version": "1.0", **fields}.items())
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr(zipfile.ZipInfo("META-INF/MANIFEST.MF"), lines + "\r\n")
        for file in sorted(classes.rglob("*.class")):
            archive.writestr(zipfile.ZipInfo(file.relative_to(classes).as_posix()), file.read_bytes())


def build(jar: Path) -> None:
    with tempfile.TemporaryDirectory() as classes:
        compile_java(SOURCES, Path(classes), [OMEGAT])
        write_jar(jar, Path(classes), manifest())


if __name__ == "__main__":
    build(JAR)
