"""Users and their credentials."""

import sqlalchemy as sa
from alembic import op

revision = "0001_accounts"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "users",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("username", sa.String(254), nullable=False),
        sa.Column("name", sa.String(200), nullable=False),
        sa.Column("email", sa.String(254)),
        sa.Column("role", sa.String(16), nullable=False),
        sa.Column("password_hash", sa.String(200)),
        sa.Column("active", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.UniqueConstraint("username", name="uq_users_username"),
        sa.Index("ix_users_email", "email"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "credentials",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column(
            "user_id", sa.Integer, sa.ForeignKey("users.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("name", sa.String(200), nullable=False),
        sa.Column("scopes", sa.JSON(none_as_null=True)),
        sa.Column("course_id", sa.Integer),
        sa.Column("issuer_id", sa.Integer, sa.ForeignKey("users.id", ondelete="CASCADE")),
        sa.Column("issuer_course_id", sa.Integer),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.UniqueConstraint("digest", name="uq_credentials_digest"),
        sa.Index("ix_credentials_user_id", "user_id"),
        sa.Index("ix_credentials_issuer_id", "issuer_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "server_options",
        sa.Column("name", sa.String(50), primary_key=True),
        sa.Column("enabled", sa.Boolean, nullable=False),
    )
