"""Tables for insight."""

revision = "0008_insight"
down_revision = "0007_worksheets"


def upgrade() -> None:
    pass
