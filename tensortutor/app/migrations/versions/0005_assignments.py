"""Tables for assignments."""

revision = "0005_assignments"
down_revision = "0004_submissions"


def upgrade() -> None:
    pass
