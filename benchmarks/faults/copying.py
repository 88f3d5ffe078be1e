"""A backup is whole or absent, and so is what is restored from it."""

import shutil
import zipfile

from benchmarks.faults.promoting import add_version
from benchmarks.faults.scene import CommandScene, pairs, succeeds
from benchmarks.faults.site import GIVEN, WEIGHTS, Site, simulated
from nmt.models.tuned import ADAPTER_FILE
from server.tokens import TOKEN_FILE, owner_token
from server.usecases.backup import back_up
from server.workspace import DATABASE_FILE

_OLD_BACKUP = "backups/tashih.zip"


class BackingUp(CommandScene):
    """Over an older backup, which lacks a tuned model."""

    command = "backup", _OLD_BACKUP

    @classmethod
    def prepare(cls, site: Site) -> None:
        super().prepare(site)
        (site.folder / _OLD_BACKUP).parent.mkdir()
        with site.opened() as workspace:
            back_up(workspace, site.folder / _OLD_BACKUP, lambda *_: None)
            add_version(workspace)

    def outcome(self, went_through: bool) -> str:
        with zipfile.ZipFile(self.site.folder / _OLD_BACKUP) as archive:
            assert archive.testzip() is None and {DATABASE_FILE, TOKEN_FILE} <= set(archive.namelist())
            adapters = [archive.read(name) for name in archive.namelist() if name.endswith(ADAPTER_FILE)]
        assert adapters == [WEIGHTS] or not (adapters or went_through)
        return "new backup" if adapters else "old backup"

    def recover(self) -> None:
        assert succeeds(self.start())
        self.outcome(went_through=True)


class Restoring(CommandScene):
    command = "restore", f"{GIVEN}/tashih.zip"

    @classmethod
    def prepare(cls, site: Site) -> None:
        old = Site(site.folder / "old", None)
        super().prepare(old)
        with old.opened() as workspace, site.opened() as empty:
            add_version(workspace)
            back_up(workspace, site.given / "tashih.zip", lambda *_: None)
            _ = empty.store
        shutil.copy(old.home / TOKEN_FILE, site.given)
        old.close()

    def outcome(self, went_through: bool) -> str:
        stored = self.site.stored()
        if not (stored or went_through):
            return "nothing"
        assert stored == sorted(pairs(simulated("gate", 20)))
        assert owner_token(self.site.home) == (self.site.given / TOKEN_FILE).read_text().strip(), "no token"
        assert [file.read_bytes() for file in self.site.home.glob(f"models/*/{ADAPTER_FILE}")] == [WEIGHTS]
        return "all"

    def recover(self) -> None:
        # It refuses if the first attempt got far enough.
        succeeds(self.start())
        self.outcome(went_through=True)
