"""Problems, their versions, and their authors' drafts."""

import sqlalchemy as sa
from alembic import op

revision = "0003_catalog"
down_revision = "0002_courses"


def upgrade() -> None:
    op.create_table(
        "problems",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("slug", sa.String(64), nullable=False),
        sa.Column("title", sa.String(200), nullable=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("track", sa.String(200), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("difficulty", sa.String(16), nullable=False),
        sa.Column("topics", sa.JSON, nullable=False),
        sa.Column("built_in", sa.Boolean, nullable=False),
        sa.Column("course_id", sa.Integer, sa.ForeignKey("courses.id")),
        sa.Column("shared", sa.Boolean, nullable=False),
        sa.Column("held_back", sa.Boolean, nullable=False),
        sa.Column("practice_only", sa.Boolean, nullable=False),
        sa.Column("archived", sa.Boolean, nullable=False),
        sa.Column("version_id", sa.Integer, nullable=False),
        sa.UniqueConstraint("slug", name="uq_problems_slug"),
        sa.Index("ix_problems_course_id", "course_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "problem_versions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "problem_id",
            sa.Integer,
            sa.ForeignKey("problems.id", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("author_id", sa.Integer, sa.ForeignKey("users.id", ondelete="SET NULL")),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("files", sa.JSON, nullable=False),
        sa.UniqueConstraint("problem_id", "number", name="uq_problem_versions_problem_id_number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "problem_drafts",
        sa.Column(
            "user_id", sa.Integer, sa.ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("slug", sa.String(64), primary_key=True),
        sa.Column("course_id", sa.Integer, sa.ForeignKey("courses.id", ondelete="CASCADE")),
        sa.Column("base_version", sa.Integer, nullable=False),
        sa.Column("held_back", sa.Boolean, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("files", sa.JSON, nullable=False),
    )
