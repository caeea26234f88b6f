"""Tables for workspace."""

revision = "0006_workspace"
down_revision = "0005_assignments"


def upgrade() -> None:
    pass
