"""A server starts on the database of an earlier version."""

import shutil
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, MetaData, insert, select

from benchmarks.faults.promoting import add_version
from benchmarks.faults.scene import Scene, succeeds
from benchmarks.faults.site import Site
from benchmarks.faults.victim import Victim
from server.tokens import owner_token
from tmx.store.schema import all_tables
from tmx.store.tables import SCHEMA_REVISION, entries


class From0001(Scene):
    revision = "0001"
    changes = 3  # One transaction: it begins, commits and ends.

    def __init__(self, site: Site, caught_at: int) -> None:
        with site.as_it_is() as connection:
            self._tables = _tables(connection)
            self._rows = {name: rows for name, rows in self._read(connection).items() if rows}
        super().__init__(site, caught_at)

    @classmethod
    def prepare(cls, site: Site) -> None:
        """With those rows and columns of today's database that it has room for."""
        owner_token(site.home)
        today = Site(site.folder / "today", None)
        super().prepare(today)
        with today.opened() as workspace:
            add_version(workspace)
        with today.as_it_is() as source, site.as_it_is() as target:
            config = Config(attributes={"connection": target})
            config.set_main_option("script_location", "tashih_migrations:.")
            command.upgrade(config, cls.revision)
            for name, columns in (tables := _tables(target)).items():
                table = all_tables()[name]
                # The database numbers them alike, and PostgreSQL's sequences then keep step.
                wanted = select(*(table.c[column] for column in columns if column != "id"))
                if rows := source.execute(wanted.order_by(*table.primary_key)).mappings().all():
                    target.execute(insert(table), rows)
        if "model_versions" in tables:
            shutil.copytree(today.settings.tuned_models, site.settings.tuned_models)
        today.close()

    def start(self, **options: Any) -> Victim:
        return self.site.serve(**options)

    def attempt(self) -> bool:
        return bool(self.victim.address()) or succeeds(self.victim)

    def outcome(self, went_through: bool) -> str:
        with self.site.as_it_is() as connection:
            assert self._rows.items() <= self._read(connection).items()
            if connection.exec_driver_sql("SELECT * FROM alembic_version").scalar() == SCHEMA_REVISION:
                assert all(connection.scalars(select(entries.c.search_target)))
                return "new schema"
            assert _tables(connection) == self._tables and not went_through
            return "old schema"

    def recover(self) -> Victim:
        server = self.victim if self.victim.status is None else self.start()
        assert server.address(), server.printed
        self.outcome(went_through=True)
        return server

    def _read(self, connection: Connection) -> dict[str, object]:
        tables = all_tables()
        return {
            name: connection.execute(
                select(*(tables[name].c[column] for column in columns)).order_by(*tables[name].primary_key)
            ).all()
            for name, columns in self._tables.items()
        }


class From0004(From0001):
    revision = "0004"


class Starting(From0001):
    """With nothing to migrate, the trouble comes as it announces itself."""

    revision, changes = SCHEMA_REVISION, None


def _tables(connection: Connection) -> dict[str, list[str]]:
    """With their columns, each after those that it refers to."""
    (found := MetaData()).reflect(connection)
    return {one.name: list(one.c.keys()) for one in found.sorted_tables if one.name != "alembic_version"}
