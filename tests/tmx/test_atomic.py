import os
import subprocess
import sys

import pytest

from tmx.atomic import replacing, scratch_folder


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out" / "file"
    path.parent.mkdir()
    path.write_text("old")
    with pytest.raises(OSError, match="file") as failure, replacing(path) as stream:
        stream.write(b"new")
        raise OSError(28, "No space left on device")
    assert failure.value.filename == str(path)
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("file", "old")]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions and links")
def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    with replacing(link) as stream:
        stream.write(b"new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_what_a_killed_process_left_is_cleared_but_not_a_running_one_s(tmp_path):
    dies = (
        "import os, pathlib, sys; from tmx.atomic import *; here = pathlib.Path(sys.argv[1])\n"
        "with replacing(here / 'lost'), scratch_folder(here): os._exit(0)"
    )
    with scratch_folder(tmp_path) as own:
        subprocess.run([sys.executable, "-c", dies, tmp_path], check=True)
        assert len(list(tmp_path.iterdir())) == 3
        with replacing(tmp_path / "file"):
            pass
        assert set(tmp_path.iterdir()) == {own, tmp_path / "file"}
