import subprocess

from plugins.omegat.build import SOURCES
from tests.omegat_driver import write

PLUGIN = """package tashih.omegat;
class Plugin extends org.omegat.core.Core { Object open = getProject(); Object gone = getEditor(); }"""
OTHER_VERSION = (
    "package org.omegat.core; public class Core { public static String getProject() { return null; } }"
)


def test_a_changed_return_type_and_a_missing_method_are_found(tmp_path):
    write(tmp_path / "plugins/omegat/src/tashih/omegat/Plugin.java", PLUGIN)
    write(tmp_path / "other/org/omegat/core/Core.java", OTHER_VERSION)
    command = ["java", "-XX:TieredStopAtLevel=1", SOURCES.with_name("CheckSymbols.java"), "other"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1, result.stderr
    assert (
        "lacks static METHOD org.omegat.core.Core.getProject ()org.omegat.core.data.IProject" in result.stdout
    )
    assert "cannot find symbol" in result.stdout
