from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tensortutor.app.accounts.roles import Role
from tensortutor.app.core.database import Base, by_value, now


class User(Base):
    __tablename__ = "users"
    # An id is never reused, as other systems may remember it.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    username: Mapped[str] = mapped_column(String(254), unique=True)
    name: Mapped[str] = mapped_column(String(200))
    # Never verified, so neither unique nor proof of who someone is.
    email: Mapped[str | None] = mapped_column(String(254), index=True)
    role: Mapped[Role] = mapped_column(by_value(Role), default=Role.STUDENT)
    password_hash: Mapped[str | None] = mapped_column(String(200), info={"secret": True})
    active: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    # The assignment that they are sitting as an exam. Every request needs it, so it is kept here.
    exam_id: Mapped[int | None]

    @property
    def is_admin(self) -> bool:
        return self.role is Role.ADMIN

    @property
    def has_password(self) -> bool:
        return self.password_hash is not None


class Kind(StrEnum):
    SESSION = "session"
    FRAME = "frame"
    TOKEN = "token"
    SIGN_IN_LINK = "sign-in"
    RESET_LINK = "reset"


class Credential(Base):
    """A secret that stands for a user. Only its hash is kept."""

    __tablename__ = "credentials"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[Kind] = mapped_column(by_value(Kind))
    digest: Mapped[str] = mapped_column(String(64), unique=True, info={"secret": True})
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    name: Mapped[str] = mapped_column(String(200), default="")
    # None is every scope.
    scopes: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    course_id: Mapped[int | None]
    # The member of a course's staff who made this link, or the link that began this session.
    issuer_id: Mapped[int | None] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), index=True
    )
    # The course that the issuer's own token was limited to.
    issuer_course_id: Mapped[int | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime | None]
    # That of the last form that was sent with it and took effect.
    form_key: Mapped[str | None] = mapped_column(String(64), info={"secret": True})

    user: Mapped[User] = relationship(foreign_keys=user_id)
    issuer: Mapped[User | None] = relationship(foreign_keys=issuer_id)

    @property
    def is_borrowed(self) -> bool:
        """Whether a course, and not the user, vouched for whoever holds it."""
        return self.issuer_id is not None or self.kind is Kind.FRAME


class ServerOption(Base):
    """A switch that an admin sets in the pages. One with no row is off."""

    __tablename__ = "server_options"

    name: Mapped[str] = mapped_column(String(50), primary_key=True)
    enabled: Mapped[bool]
