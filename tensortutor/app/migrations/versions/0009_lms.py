"""LTI platforms and what they have launched, webhooks, and the outbox."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009_lms"
down_revision = "0008_insight"

_TIME = sa.DateTime(timezone=True)


def _id() -> sa.Column[int]:
    return sa.Column("id", sa.Integer, primary_key=True)


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _part_of(name: str, target: str, nullable: bool = False, **options: Any) -> sa.Column[int]:
    key = sa.ForeignKey(target, ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=nullable, **options)


def upgrade() -> None:
    _platforms()
    _courses()
    _outbox()


def _platforms() -> None:
    op.create_table(
        "lti_platforms",
        _id(),
        _required("name", sa.String(200)),
        _required("issuer", sa.String(255)),
        _required("client_id", sa.String(255)),
        _required("deployment_ids", sa.JSON),
        _required("authorization_url", sa.Text),
        _required("token_url", sa.Text),
        sa.Column("token_audience", sa.Text),
        _required("keys_url", sa.Text),
        _required("allow_private", sa.Boolean),
        _required("active", sa.Boolean),
        sa.UniqueConstraint("issuer", "client_id", name="uq_lti_platforms_issuer_client_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lti_identities",
        _part_of("platform_id", "lti_platforms.id", primary_key=True),
        _required("subject", sa.String(255), primary_key=True),
        _part_of("user_id", "users.id"),
        sa.UniqueConstraint("user_id", name="uq_lti_identities_user_id"),
    )
    op.create_table(
        "lti_keys",
        _required("id", sa.String(32), primary_key=True),
        _required("public_jwk", sa.JSON),
        _required("private_pem", sa.Text),
        _required("signs_from", _TIME),
    )
    op.create_table(
        "lti_spent_tickets",
        _required("id", sa.String(64), primary_key=True),
        _required("expires_at", _TIME, index=True),
    )


def _courses() -> None:
    op.create_table(
        "lti_contexts",
        _part_of("course_id", "courses.id", primary_key=True),
        _part_of("platform_id", "lti_platforms.id"),
        _required("lms_id", sa.String(255)),
        sa.Column("roster_url", sa.Text),
        sa.Column("roster_asked_at", _TIME),
        sa.Column("roster_read_at", _TIME),
        sa.UniqueConstraint("platform_id", "lms_id", name="uq_lti_contexts_platform_id_lms_id"),
    )
    op.create_table(
        "lti_seats",
        _part_of("member_id", "members.id", primary_key=True),
        _required("subject", sa.String(255)),
        sa.Column("launched_at", _TIME),
    )
    op.create_table(
        "lti_links",
        _id(),
        _part_of("course_id", "lti_contexts.course_id"),
        _required("lms_id", sa.String(255)),
        _required("title", sa.String(200)),
        _required("exercise", sa.String(200)),
        _part_of("assignment_id", "assignments.id", index=True),
        _required("scopes", sa.JSON),
        _required("takes_scores", sa.Boolean),
        sa.Column("columns_url", sa.Text),
        sa.Column("column_url", sa.Text),
        _required("column_lost", sa.Boolean),
        sa.UniqueConstraint("course_id", "lms_id", name="uq_lti_links_course_id_lms_id"),
        sqlite_autoincrement=True,
    )


def _outbox() -> None:
    op.create_table(
        "webhooks",
        _id(),
        _part_of("course_id", "courses.id", nullable=True, index=True),
        _required("url", sa.Text),
        _required("events", sa.JSON),
        _required("active", sa.Boolean),
        _required("allow_private", sa.Boolean),
        _required("salt", sa.String(32)),
        sa.Column("previous_salt", sa.String(32)),
        _required("salted_at", _TIME),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "deliveries",
        _id(),
        _required("errand", sa.String(16)),
        _required("key", sa.String(100)),
        _required("revision", sa.Integer),
        _required("lane", sa.String(30)),
        _part_of("course_id", "courses.id", nullable=True),
        _part_of("link_id", "lti_links.id", nullable=True, index=True),
        _part_of("webhook_id", "webhooks.id", nullable=True),
        _part_of("member_id", "members.id", nullable=True, index=True),
        _part_of("user_id", "users.id", nullable=True, index=True),
        _required("status", sa.String(16)),
        _required("attempts", sa.Integer),
        _required("queued_at", _TIME),
        _required("due_at", _TIME),
        sa.Column("tried_at", _TIME),
        sa.Column("error", sa.Text),
        sa.Column("body", sa.Text),
        _required("memo", sa.JSON),
        sa.UniqueConstraint("key", name="uq_deliveries_key"),
        sa.Index("ix_deliveries_status_lane_attempts_id", "status", "lane", "attempts", "id"),
        sa.Index("ix_deliveries_webhook_id_queued_at_status", "webhook_id", "queued_at", "status"),
        sa.Index("ix_deliveries_course_id_status", "course_id", "status"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "delivery_lanes",
        _required("name", sa.String(30), primary_key=True),
        sa.Column("holder", sa.String(32)),
        _required("free_at", _TIME),
        _required("failures", sa.Integer),
    )
