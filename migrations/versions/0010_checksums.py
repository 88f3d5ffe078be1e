"""The checksums of a tuned model's weights."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("model_versions", sa.Column("checksums", sa.JSON))
