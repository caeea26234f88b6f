"""A budget of days that students spend on extensions of their own.

What is spent is worked out afresh each time, so days come back as soon as they are not needed.
"""

from datetime import datetime
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from tensortutor.app.core.database import now
from tensortutor.app.core.errors import Conflict
from tensortutor.app.courses import audit
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.models import Member
from tensortutor.app.courses.times import shown
from tensortutor.app.grades.assignments.extensions import held_or_new
from tensortutor.app.grades.assignments.finding import with_problems
from tensortutor.app.grades.assignments.models import Assignment, Extension, OwnTerms
from tensortutor.app.grades.assignments.terms import LateStep, Terms
from tensortutor.app.grades.gradebook.own import AssignmentGrades, grades_of


def spent_by(session: Session, member: Member) -> dict[int, int]:
    """By assignment."""
    paid = (
        select(Extension)
        .filter_by(member_id=member.id)
        .where(Extension.late_days_from.is_not(None))
    )
    extensions = {each.assignment_id: each for each in session.scalars(paid)}
    if not extensions:
        return {}
    assignments = session.scalars(with_problems().where(Assignment.id.in_(extensions))).all()
    return {
        own.assignment.id: _needed(own, extensions[own.assignment.id])
        for own in grades_of(session, member, assignments)
    }


def left_of(member: Member, spent: dict[int, int]) -> int:
    return max(0, member.course.late_days - sum(spent.values()))


def next_due(assignment: Assignment, terms: Terms) -> datetime | None:
    """What one more day would give. Not once it has closed, as its solutions may then be out."""
    if assignment.exam or terms.due_at is None or not terms.is_open(now()):
        return None
    return _after(terms.due_at, 1, assignment)


def spend(
    session: Session, access: Access, assignment: Assignment, member: Member, days: int
) -> None:
    """Until `days` are spent on it in all, so that asking twice costs no more."""
    [own], spent = grades_of(session, member, [assignment]), spent_by(session, member)
    more, due_at = days - spent.get(assignment.id, 0), own.terms.due_at
    if more <= 0:
        return
    if due_at is None or next_due(assignment, own.terms) is None:
        raise Conflict(
            "Late days are for an assignment that is open, has a due time and is no exam."
        )
    if more > (left := left_of(member, spent)):
        raise Conflict(
            f"Late days left: {left}. Ask the course's staff for more time.", code="no-late-days"
        )
    extension = held_or_new(session, assignment.id, member)
    extension.late_days_from = extension.late_days_from or due_at
    extension.due_at = _after(due_at, more, assignment)
    session.add(extension)
    summary = (
        f"{assignment.title}: spent a late day, due {shown(extension.due_at, access.course.zone)}."
    )
    audit.record(session, access, "extension", summary, member_id=member.id)


def _needed(own: AssignmentGrades, extension: Extension) -> int:
    assignment, paid_until = own.assignment, extension.due_at
    free = OwnTerms(own.member.groups, 1, extension.opens_at, extension.late_days_from)
    free_until = assignment.terms(free).due_at
    if free_until is None or paid_until is None or _is_overridden(own, free_until):
        return 0
    return next(days for days in count() if _after(free_until, days, assignment) >= paid_until)


def _is_overridden(own: AssignmentGrades, free_until: datetime) -> bool:
    """Whether overrides stand in for all that the days earned, or could still earn."""
    computed = [grade for _, grade in own.problems if grade.override is None]
    if len(computed) == len(own.problems) or (computed and own.phase != "closed"):
        return False
    return not any(
        each.work.submission_id == grade.submission_id
        and each.points
        and each.work.received_at > free_until
        for grade in computed
        for each in grade.earnings
    )


def _after(due_at: datetime, days: int, assignment: Assignment) -> datetime:
    return LateStep(days=days, percent=100).ends(due_at, assignment.course.zone)
