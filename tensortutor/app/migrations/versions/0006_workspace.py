"""Drafts, their backups, and the help that each user has taken."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006_workspace"
down_revision = "0005_assignments"


def _user_and_problem(**options: Any) -> list[sa.Column[int]]:
    return [
        sa.Column(name, sa.Integer, sa.ForeignKey(target, ondelete="CASCADE"), **options)
        for name, target in (("user_id", "users.id"), ("problem_id", "problems.id"))
    ]


def upgrade() -> None:
    op.create_table(
        "drafts",
        *_user_and_problem(primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("code", sa.Text, nullable=False),
    )
    op.create_table(
        "backups",
        sa.Column("id", sa.Integer, primary_key=True),
        *_user_and_problem(nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("code", sa.Text, nullable=False),
        sa.Index("ix_backups_user_id_problem_id", "user_id", "problem_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "help_taken",
        *_user_and_problem(primary_key=True),
        sa.Column("hints_shown", sa.Integer, nullable=False),
        sa.Column("gave_up_at", sa.DateTime(timezone=True)),
    )
