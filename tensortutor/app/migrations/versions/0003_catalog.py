"""Tables for catalog."""

revision = "0003_catalog"
down_revision = "0002_courses"


def upgrade() -> None:
    pass
