"""Browsing and searching a memory, and corrections that are made in it."""

import sqlalchemy as sa
from alembic import op

from tmx.fuzzy.features import comparable

revision = "0008"
down_revision = "0007"

_ROWS_AT_ONCE = 5000


def upgrade() -> None:
    op.add_column("entries", sa.Column("correction", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("entries", sa.Column("search_target", sa.LargeBinary))
    _fold_targets(op.get_bind())
    op.create_index("ix_entries_memory_id_id", "entries", ["memory_id", "id"])


def _fold_targets(connection: sa.Connection) -> None:
    entries = sa.table("entries", sa.column("id"), sa.column("target"), sa.column("search_target"))
    some = sa.select(entries.c.id, entries.c.target).order_by(entries.c.id).limit(_ROWS_AT_ONCE)
    last = 0
    while rows := connection.execute(some.where(entries.c.id > last)).all():
        connection.execute(
            sa.update(entries).where(entries.c.id == sa.bindparam("entry")),
            [{"entry": entry_id, "search_target": comparable(target).encode()} for entry_id, target in rows],
        )
        last = rows[-1].id
