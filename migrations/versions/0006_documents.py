"""Documents in the web editor."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _owner(table: str, column: str, of: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{of}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, Id, key, nullable=False)


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("id", Id),
        _owner("documents", "memory_id", "memories"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("source_tag", sa.Text, nullable=False),
        sa.Column("target_tag", sa.Text, nullable=False),
        sa.Column("has_placeholders", sa.Boolean, nullable=False),
        sa.Column("replaces", sa.Text),
        sa.Column("uploaded_by", sa.Text, nullable=False),
        sa.Column("uploaded_at", sa.DateTime, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("file_key", sa.BigInteger),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("cursor", sa.Integer),
        sa.Column("fault", sa.Text),
        sa.Column("notice", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_documents"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_documents_memory_id", "documents", ["memory_id"])
    op.create_table(
        "document_files",
        _owner("document_files", "document_id", "documents"),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("document_id", name="pk_document_files"),
    )
    op.create_table(
        "document_segments",
        _owner("document_segments", "document_id", "documents"),
        sa.Column("position", sa.Integer),
        sa.Column("source_key", sa.BigInteger, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("due", sa.BigInteger),
        sa.Column("stamp", sa.Text),
        sa.Column("confidence", sa.Float),
        sa.Column("uncertain", sa.JSON),
        sa.Column("warnings", sa.JSON),
        sa.Column("author", sa.Text),
        sa.Column("edited_at", sa.DateTime),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("original", sa.Text, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("source_codes", sa.JSON),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("target_codes", sa.JSON),
        sa.Column("start", sa.Text),
        sa.Column("start_codes", sa.JSON),
        sa.Column("start_origin", sa.Text),
        sa.Column("start_engine", sa.Text),
        sa.Column("revised", sa.Text),
        sa.Column("revised_codes", sa.JSON),
        sa.PrimaryKeyConstraint("document_id", "position", name="pk_document_segments"),
    )
    for columns in (["source_key", "document_id"], ["document_id", "revision"], ["document_id", "state"]):
        op.create_index(f"ix_document_segments_{'_'.join(columns)}", "document_segments", columns)
    is_due = sa.text("due IS NOT NULL")
    op.create_index(
        "ix_document_segments_due",
        "document_segments",
        ["document_id", "due", "position"],
        sqlite_where=is_due,
        postgresql_where=is_due,
    )
