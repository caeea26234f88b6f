"""Tables for lms."""

revision = "0009_lms"
down_revision = "0008_insight"


def upgrade() -> None:
    pass
