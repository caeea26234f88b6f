"""One extension for a student who had one in each of two places."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from tensortutor.app.courses.models import Member
from tensortutor.app.grades.assignments.extensions import held_or_new
from tensortutor.app.grades.assignments.models import Extension


def join_extensions(session: Session, kept: Member, other: Member) -> None:
    """The widest of the two. Late days pay only for the time that neither had for free."""
    for theirs in session.scalars(select(Extension).filter_by(member_id=other.id)).all():
        own = held_or_new(session, theirs.assignment_id, kept)
        both = own, theirs
        free_until = max(filter(None, (e.late_days_from or e.due_at for e in both)), default=None)
        own.opens_at = min(filter(None, (each.opens_at for each in both)), default=None)
        own.due_at = max(filter(None, (each.due_at for each in both)), default=None)
        own.late_days_from = None if free_until == own.due_at else free_until
        own.extra_attempts = max(each.extra_attempts for each in both)
        session.add(own)
    session.flush()
