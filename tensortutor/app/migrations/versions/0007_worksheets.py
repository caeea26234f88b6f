"""Students' variants of worksheets."""

import sqlalchemy as sa
from alembic import op

revision = "0007_worksheets"
down_revision = "0006_workspace"


def upgrade() -> None:
    op.create_table(
        "worksheet_variants",
        sa.Column("id", sa.Integer, primary_key=True),
        *(
            sa.Column(name, sa.Integer, sa.ForeignKey(target, ondelete="CASCADE"), nullable=False)
            for name, target in (
                ("user_id", "users.id"),
                ("problem_id", "problems.id"),
                ("version_id", "problem_versions.id"),
            )
        ),
        sa.Column("givens_digest", sa.String(64), nullable=False),
        sa.Column("is_example", sa.Boolean, nullable=False),
        sa.Column("used_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("first_checked_at", sa.DateTime(timezone=True)),
        sa.Column("revealed_at", sa.DateTime(timezone=True)),
        sa.Column("checked", sa.JSON(none_as_null=True)),
        sa.Column(
            "submission_id", sa.Integer, sa.ForeignKey("submissions.id", ondelete="SET NULL")
        ),
        sa.Column("example_report_json", sa.Text),
        sa.Column("sheet_json", sa.Text, nullable=False),
        sa.Column("solution_json", sa.Text, nullable=False),
        sa.UniqueConstraint(
            "user_id",
            "problem_id",
            "givens_digest",
            name="uq_worksheet_variants_user_id_problem_id_givens_digest",
        ),
        sa.Index("ix_worksheet_variants_submission_id", "submission_id"),
        sqlite_autoincrement=True,
    )
