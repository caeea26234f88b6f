"""A session remembers the last form that it sent."""

import sqlalchemy as sa
from alembic import op

revision = "0022_form_keys"
down_revision = "0021_batches"


def upgrade() -> None:
    op.add_column("credentials", sa.Column("form_key", sa.String(64)))
