"""Courses, their members and their audit log."""

import sqlalchemy as sa
from alembic import op

revision = "0002_courses"
down_revision = "0001_accounts"


def upgrade() -> None:
    op.create_table(
        "courses",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("title", sa.String(200), nullable=False),
        sa.Column("timezone", sa.String(64), nullable=False),
        sa.Column("allow_giving_up", sa.Boolean, nullable=False),
        sa.Column("join_code", sa.String(20)),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("archived_at", sa.DateTime(timezone=True)),
        sa.UniqueConstraint("join_code", name="uq_courses_join_code"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "members",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "course_id", sa.Integer, sa.ForeignKey("courses.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id", ondelete="CASCADE")),
        sa.Column("role", sa.String(16), nullable=False),
        sa.Column("active", sa.Boolean, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("sort_name", sa.Text, nullable=False),
        sa.Column("sort_key", sa.Text, nullable=False),
        sa.Column("email", sa.String(254)),
        sa.Column("username", sa.String(254)),
        sa.Column("student_id", sa.String(254)),
        sa.Column("lms_user_id", sa.String(254)),
        sa.Column("external_id", sa.String(254)),
        sa.Column("groups", sa.JSON, nullable=False),
        sa.Column("self_declared", sa.Boolean, nullable=False),
        sa.Column("made_account", sa.Boolean, nullable=False),
        sa.Column("is_test", sa.Boolean, nullable=False),
        sa.Column("invitation_salt", sa.String(16), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.UniqueConstraint("user_id", "course_id", name="uq_members_user_id_course_id"),
        sa.UniqueConstraint("course_id", "external_id", name="uq_members_course_id_external_id"),
        sa.Index("ix_members_course_id_sort_key_id", "course_id", "sort_key", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "audit_entries",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "course_id", sa.Integer, sa.ForeignKey("courses.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("actor_id", sa.Integer, sa.ForeignKey("users.id", ondelete="SET NULL")),
        sa.Column("member_id", sa.Integer, sa.ForeignKey("members.id", ondelete="CASCADE")),
        sa.Column("action", sa.String(30), nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Index("ix_audit_entries_course_id_id", "course_id", "id"),
        sa.Index("ix_audit_entries_member_id", "member_id"),
    )
