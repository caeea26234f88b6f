"""Tables for worksheets."""

revision = "0007_worksheets"
down_revision = "0006_workspace"


def upgrade() -> None:
    pass
