"""Assignments, grades and regrades."""

import sqlalchemy as sa
from alembic import op

revision = "0005_assignments"
down_revision = "0004_submissions"


def upgrade() -> None:
    _assignments()
    _grades()
    _regrades()


def _owner(name: str, table: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=False)


def _assignments() -> None:
    op.create_table(
        "assignments",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("course_id", "courses"),
        sa.Column("title", sa.String(200), nullable=False),
        sa.Column("instructions", sa.Text, nullable=False),
        sa.Column("opens_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.Column("late_credit", sa.JSON, nullable=False),
        sa.Column("attempt_limit", sa.Integer),
        sa.Column("partial_credit", sa.Boolean, nullable=False),
        sa.Column("solutions", sa.String(16), nullable=False),
        sa.Column("solutions_at", sa.DateTime(timezone=True)),
        sa.UniqueConstraint("course_id", "title", name="uq_assignments_course_id_title"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "assigned_problems",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("assignment_id", "assignments"),
        sa.Column("problem_id", sa.Integer, sa.ForeignKey("problems.id"), nullable=False),
        sa.Column("points", sa.Double, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.UniqueConstraint(
            "assignment_id", "problem_id", name="uq_assigned_problems_assignment_id_problem_id"
        ),
        sa.Index("ix_assigned_problems_problem_id", "problem_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "extensions",
        _owner("assignment_id", "assignments"),
        _owner("member_id", "members"),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.Column("extra_attempts", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("assignment_id", "member_id"),
        sa.Index("ix_extensions_member_id", "member_id"),
    )


def _grades() -> None:
    op.create_table(
        "grades",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("course_id", "courses"),
        _owner("member_id", "members"),
        _owner("assigned_id", "assigned_problems"),
        sa.Column("computed", sa.Double),
        sa.Column(
            "submission_id", sa.Integer, sa.ForeignKey("submissions.id", ondelete="SET NULL")
        ),
        sa.Column("late", sa.Boolean, nullable=False),
        sa.Column("override", sa.Double),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.UniqueConstraint("member_id", "assigned_id", name="uq_grades_member_id_assigned_id"),
        sa.Index("ix_grades_course_id_updated_at_id", "course_id", "updated_at", "id"),
        sa.Index(
            "ix_grades_assigned_id_member_id_override_computed",
            *("assigned_id", "member_id", "override", "computed"),
        ),
        sa.Index("ix_grades_submission_id", "submission_id"),
        sqlite_autoincrement=True,
    )


def _regrades() -> None:
    op.create_table(
        "regrades",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("course_id", "courses"),
        _owner("problem_id", "problems"),
        _owner("version_id", "problem_versions"),
        sa.Column("stage", sa.String(16), nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("done", sa.Integer, nullable=False),
        sa.Column("failed", sa.Integer, nullable=False),
        sa.Column("fault", sa.Text, nullable=False),
        sa.Column("allow_lower", sa.Boolean, nullable=False),
        sa.Column("grades_changed", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("applied_at", sa.DateTime(timezone=True)),
        sa.Index("ix_regrades_course_id", "course_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "rescores",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("regrade_id", "regrades"),
        _owner("course_id", "courses"),
        _owner("submission_id", "submissions"),
        sa.Column("owed", sa.Boolean, nullable=False),
        sa.Column("in_force", sa.Boolean, nullable=False),
        sa.Column("verdict", sa.String(16)),
        sa.Column("score", sa.Double),
        sa.Column("diagnosis_id", sa.Text),
        sa.Column("report_json", sa.Text),
        sa.UniqueConstraint(
            "submission_id", "regrade_id", name="uq_rescores_submission_id_regrade_id"
        ),
        sa.Index("ix_rescores_regrade_id_owed_id", "regrade_id", "owed", "id"),
        sqlite_autoincrement=True,
    )
