"""Tables for courses."""

revision = "0002_courses"
down_revision = "0001_accounts"


def upgrade() -> None:
    pass
