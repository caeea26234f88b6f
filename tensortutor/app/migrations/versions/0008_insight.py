"""Groups of submissions that fail alike, and stored figures."""

import sqlalchemy as sa
from alembic import op

revision = "0008_insight"
down_revision = "0007_worksheets"


def upgrade() -> None:
    op.create_table(
        "failure_groups",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "course_id", sa.Integer, sa.ForeignKey("courses.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column(
            "problem_id",
            sa.Integer,
            sa.ForeignKey("problems.id", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("cases_digest", sa.String(64), nullable=False),
        sa.Column("explanation", sa.Text),
        sa.Column("explained_by_id", sa.Integer, sa.ForeignKey("users.id", ondelete="SET NULL")),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("evidence", sa.LargeBinary),
        sa.Index("ix_failure_groups_problem_id_course_id", "problem_id", "course_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "examinations",
        sa.Column(
            "submission_id",
            sa.Integer,
            sa.ForeignKey("submissions.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column(
            "course_id",
            sa.Integer,
            sa.ForeignKey("courses.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("group_id", sa.Integer, sa.ForeignKey("failure_groups.id", ondelete="SET NULL")),
        sa.Index("ix_examinations_group_id", "group_id"),
    )
    op.create_table(
        "insight_snapshots",
        sa.Column(
            "course_id",
            sa.Integer,
            sa.ForeignKey("courses.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column(
            "problem_id",
            sa.Integer,
            sa.ForeignKey("problems.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("insight", sa.Text, nullable=False),
    )
