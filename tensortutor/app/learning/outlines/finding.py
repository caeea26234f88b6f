"""The outlines and lessons that someone follows."""

from collections.abc import Sequence

from markupsafe import Markup
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.courses.models import Course, Member
from tensortutor.app.learning.outlines import texts
from tensortutor.app.learning.outlines.models import LessonFile, Outline

_OF_USER = (
    select(Outline)
    .select_from(Member)
    .join(Course)
    .outerjoin(Outline)
    .where(Member.user_id == bindparam("user_id"), Member.active, Course.archived_at.is_(None))
    .order_by(Course.id.desc())
)


def outlines_of(session: Session, user: User) -> list[Outline | None]:
    """One for each of their courses that is not archived, the newest first."""
    return list(session.scalars(_OF_USER, {"user_id": user.id}))


def listed_tracks(outlines: Sequence[Outline | None]) -> set[str] | None:
    """The built-in tracks that any of these courses lists. None is all."""
    listed: set[str] = set()
    for outline in outlines:
        if outline is None or outline.tracks is None:
            return None
        listed.update(outline.tracks)
    return listed if outlines else None


def lesson_html(session: Session, course_id: int, path: str) -> Markup:
    def content(name: str) -> bytes:
        return session.get_one(LessonFile, (course_id, name)).content

    text = content(path).decode()
    pictures = {given: content(name) for given, name in texts.pictures_in(path, text).items()}
    return texts.as_html(texts.title_and_body(path, text)[1], pictures)
