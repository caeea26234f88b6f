"""Tables for submissions."""

import sqlalchemy as sa
from alembic import op

revision = "0004_submissions"
down_revision = "0003_catalog"


def upgrade() -> None:
    op.create_table(
        "submissions",
        sa.Column("id", sa.Integer, primary_key=True),
        _reference("user_id", "users", "CASCADE"),
        _reference("problem_id", "problems", "CASCADE"),
        _reference("version_id", "problem_versions", "CASCADE"),
        _reference("submitted_by_id", "users", "SET NULL"),
        sa.Column("idempotency_key", sa.String(255)),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("was_stalled", sa.Boolean, nullable=False),
        sa.Column("holder", sa.String(100)),
        sa.Column("graded_at", sa.DateTime(timezone=True)),
        sa.Column("verdict", sa.String(16)),
        sa.Column("score", sa.Double),
        sa.Column("diagnosis_id", sa.Text),
        sa.Column("fault", sa.Text),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("report_json", sa.Text),
        sqlite_autoincrement=True,
    )
    results = ["status", "verdict", "score", "was_stalled"]
    _index("results", ["user_id", "problem_id", "received_at", *results])
    _index("problem_id_received_at", ["problem_id", "received_at"])
    _index("ungraded", ["id"], where="graded_at IS NULL")
    _index("submitted_by_id", ["submitted_by_id"], where="submitted_by_id IS NOT NULL")
    keyed = ["user_id", "idempotency_key"]
    _index("idempotency_key", keyed, where="idempotency_key IS NOT NULL", unique=True)


def _reference(name: str, table: str, on_delete: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete=on_delete, name=f"fk_submissions_{name}")
    return sa.Column(name, sa.Integer, key, nullable=on_delete == "SET NULL")


def _index(name: str, columns: list[str], where: str = "", unique: bool = False) -> None:
    condition = sa.text(where) if where else None
    op.create_index(
        f"ix_submissions_{name}",
        "submissions",
        columns,
        unique=unique,
        sqlite_where=condition,
        postgresql_where=condition,
    )
