"""A student who changes groups keeps the dates under which they have done their work."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from tensortutor.app.courses.models import AuditEntry, Member
from tensortutor.app.grades.assignments.extensions import held_or_new
from tensortutor.app.grades.assignments.models import (
    AssignedProblem,
    Assignment,
    OwnTerms,
)
from tensortutor.app.grades.assignments.own_terms import pairs
from tensortutor.app.grades.assignments.terms import Terms
from tensortutor.app.grades.work.models import Attempt
from tensortutor.app.submissions.models import Submission


def keep_dates(session: Session, groups_before: dict[Member, list[str]]) -> None:
    """With an extension, wherever an attempt would earn less by their new groups' dates."""
    moved = {each.id: old for each, old in groups_before.items() if old != each.groups}
    if not moved:
        return
    theirs = pairs(Assignment, Member).where(Member.id.in_(moved), Member.user_id.is_not(None))
    for assignment, member, *columns in session.execute(theirs).all():
        if not assignment.group_dates:
            continue
        own = OwnTerms(*columns)
        old, new = assignment.terms(own._replace(groups=moved[member.id])), assignment.terms(own)
        attempts = select(Submission.received_at).join(Attempt).join(AssignedProblem)
        attempts = attempts.where(
            Submission.user_id == member.user_id, AssignedProblem.assignment_id == assignment.id
        )
        if any(new.percent_at(at) < old.percent_at(at) for at in session.scalars(attempts).all()):
            _extend(session, assignment, member, old, new)


def _extend(
    session: Session, assignment: Assignment, member: Member, old: Terms, new: Terms
) -> None:
    extension = held_or_new(session, assignment.id, member)
    due_at = old.due_at and new.due_at and max(old.due_at, new.due_at)
    # Only a window of their own can open sooner than their group's, or have no end.
    if old.opens_at < new.opens_at or due_at is None:
        extension.opens_at, extension.due_at = min(old.opens_at, new.opens_at), due_at
    if due_at != new.due_at:
        extension.due_at, extension.late_days_from = due_at, None
    summary = f"{assignment.title}: keeps the dates of their earlier group."
    entry = AuditEntry(
        course_id=member.course_id, member_id=member.id, action="extension", summary=summary
    )
    session.add_all([extension, entry])
