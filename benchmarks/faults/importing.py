"""Files go into the memory whole or not at all."""

import gzip

from benchmarks.faults.scene import CommandScene, Scene, ServerScene, pairs, succeeds, xliff
from benchmarks.faults.site import GIVEN, Site, simulated
from benchmarks.faults.victim import Victim
from benchmarks.serving import write_table
from tmx.store.database import CHUNK_ROWS

_MANY, _FEW = simulated("valve", 2 * CHUNK_ROWS + 10), simulated("truck", 10)


class _Importing(Scene):
    brought: list[tuple[str, str]]

    def __init__(self, site: Site, caught_at: int) -> None:
        self._before = site.stored()
        self.after = sorted(self._before + self.brought)
        super().__init__(site, caught_at)

    def outcome(self, went_through: bool) -> str:
        stored = self.site.stored()
        assert stored == self.after or (stored == self._before and not went_through), f"{len(stored)} stored"
        return "all" if stored == self.after else "nothing"


class Learning(_Importing, CommandScene):
    command = "learn", f"{GIVEN}/old.tsv", f"{GIVEN}/paper.xlf", "--pair", "en-de", "--any-language"
    brought = pairs(_MANY + _FEW)

    @classmethod
    def prepare(cls, site: Site) -> None:
        super().prepare(site)
        write_table(site.given / "old.tsv", pairs(_MANY))
        (site.given / "paper.xlf").write_bytes(xliff(_FEW, "target", 'state="translated"'))

    def recover(self) -> None:
        assert succeeds(self.start())
        assert self.site.stored() == self.after


class Uploading(_Importing, ServerScene):
    brought = pairs(_MANY)

    def attempt(self) -> bool:
        self.victim.count.armed = True
        return self._upload(self.victim)

    def recover(self) -> Victim:
        server = self.running()
        assert self._upload(server), server.printed
        assert self.site.stored() == self.after
        return server

    def _upload(self, server: Victim) -> bool:
        units = "".join(
            f'<tu><tuv xml:lang="en"><seg>{source}</seg></tuv>'
            f'<tuv xml:lang="de"><seg>{target}</seg></tuv></tu>'
            for source, target in self.brought
        )
        file = f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>'
        route = "imports?source_lang=en&target_lang=de"
        return bool(self.site.ask(server, "POST", route, gzip.compress(file.encode())))
