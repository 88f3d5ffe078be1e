import re
import subprocess
import zipfile
from pathlib import Path

from plugins.omegat.build import HEADLESS, build, compile_java
from server.omegat.install import JAR

JUNIT = [Path("/usr/share/java", name) for name in ("junit4.jar", "hamcrest.jar")]


def contents(jar):
    """The code as javap lists it, less the numbers of constants, which a patch of javac may change."""
    with zipfile.ZipFile(jar) as archive:
        names, manifest = archive.namelist(), archive.read("META-INF/MANIFEST.MF")
        classes = [name.removesuffix(".class") for name in names if name.endswith(".class")]
        assert {archive.read(f"{name}.class")[6:8] for name in classes} == {b"\0\x34"}, "Java 8"
    command = ["javap", "-J-XX:TieredStopAtLevel=1", "-v", "-p", "-cp", jar, *classes]
    listing = subprocess.run(command, check=True, capture_output=True).stdout
    listing = re.sub(rb"(?m)^(Classfile .*|  Last modified .*|  SHA-256 .*| +#\d+ = .*)\n", b"", listing)
    return names, manifest, re.sub(rb" *#\d+ *", b" ", listing).splitlines()


def test_the_committed_jar_is_what_the_source_builds(tmp_path):
    build(tmp_path / "built.jar")
    assert contents(JAR) == contents(tmp_path / "built.jar"), "run: python -m plugins.omegat.build"


def test_the_java_unit_tests_pass_in_a_turkish_locale(tmp_path):
    sources = Path(__file__).with_name("java")
    compile_java([HEADLESS, sources], tmp_path, [JAR, *JUNIT])
    names = [
        ".".join(file.relative_to(sources).with_suffix("").parts) for file in sources.rglob("*Test.java")
    ]
    java = ["java", "-XX:TieredStopAtLevel=1", "-Duser.language=tr", f"-Djava.io.tmpdir={tmp_path}"]
    command = [
        *java,
        "-cp",
        ":".join(map(str, [tmp_path, JAR, *JUNIT])),
        "org.junit.runner.JUnitCore",
        *names,
    ]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert re.search(r"^OK \([1-9]", result.stdout, re.MULTILINE), result.stdout + result.stderr
