"""Tables for submissions."""

revision = "0004_submissions"
down_revision = "0003_catalog"


def upgrade() -> None:
    pass
