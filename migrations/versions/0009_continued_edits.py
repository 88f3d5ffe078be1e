"""Post-edits that their author has taken up again."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("entries", sa.Column("continued", sa.Boolean, nullable=False, server_default=sa.false()))
