"""Text is forgotten whole or not at all, and asking again leaves no trace of it."""

from sqlalchemy import select

from benchmarks.faults.promoting import add_version
from benchmarks.faults.scene import CommandScene, pairs, succeeds
from benchmarks.faults.site import MEMORY, Site, simulated
from benchmarks.serving import write_table
from server.usecases.learning.learn import LearnOptions, learn_files
from tmx.exchange.languages import Languages
from tmx.store.database import CHUNK_ROWS
from tmx.store.retraining.versions import versions_in_service
from tmx.store.schema import all_tables
from tmx.store.tables import entries

_SECRETS = simulated("secret", CHUNK_ROWS + 10)
_FORGET = "memory", "forget", "--pair", "en-de", "--yes"


class ForgettingAnImport(CommandScene):
    command = *_FORGET, "--import", "2"
    trace = "secret"

    def __init__(self, site: Site, caught_at: int) -> None:
        self._before = site.stored()
        super().__init__(site, caught_at)

    @classmethod
    def prepare(cls, site: Site) -> None:
        super().prepare(site)
        write_table(table := site.given / "old.tsv", pairs(_SECRETS))
        with site.opened() as workspace:
            learn_files(workspace, [table], Languages(*MEMORY.pair), options=LearnOptions(any_language=True))
            with workspace.store.reading() as connection:
                learned = frozenset(connection.scalars(select(entries.c.id)))
            add_version(workspace, learned)

    def outcome(self, went_through: bool) -> str:
        stored = self.site.stored()
        if stored == self._before and not went_through:
            return "nothing"
        assert stored == [pair for pair in self._before if self.trace not in pair[0]], f"{len(stored)} stored"
        with self.site.opened() as workspace:
            assert not versions_in_service(workspace.store, MEMORY), "a model that has learned it serves"
        return "all"

    def recover(self) -> None:
        # It may well say that there is no such thing.
        if self.victim.status:
            succeeds(self.start())
        self.outcome(went_through=True)
        with self.site.as_it_is() as connection:
            for name, table in all_tables().items():
                assert self.trace not in str(connection.execute(select(table)).all()), f"it is in {name}"
        for file in self.site.home.glob("tashih.db*"):
            assert self.trace.encode() not in file.read_bytes(), f"it is in {file.name}"


class ForgettingASource(ForgettingAnImport):
    trace = "secret number 123 "
    command = *_FORGET, "--source", pairs(_SECRETS)[123][0]


class ForgettingAMemory(ForgettingAnImport):
    trace = "Anna"
    command = *_FORGET, "--all"
