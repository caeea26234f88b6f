"""Marking by hand, with all that follows from it."""

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from tensortutor.app.actions.assignments import update_assignment
from tensortutor.app.actions.grades import update_grades
from tensortutor.app.core.database import count_of, lock
from tensortutor.app.core.errors import Conflict
from tensortutor.app.courses import audit
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.models import Member
from tensortutor.app.grades.assignments.finding import find_assigned, find_assignment
from tensortutor.app.grades.assignments.models import AssignedProblem
from tensortutor.app.grades.gradebook.falls import marked_in
from tensortutor.app.grades.gradebook.models import StoredGrade
from tensortutor.app.grades.gradebook.storing import lock_members
from tensortutor.app.grades.marking import claims, marks
from tensortutor.app.grades.marking.schemas import MarkIn
from tensortutor.app.grades.rubrics import items, parts
from tensortutor.app.grades.rubrics.models import HandPart
from tensortutor.app.grades.rubrics.schemas import ItemIn, NewPart, PartChanges


def add_part(session: Session, access: Access, details: NewPart) -> HandPart:
    lock(session, access.course)
    assignment = find_assignment(session, access, details.assignment_id)
    part = parts.add_part(session, access, find_assigned(assignment, details.problem), details)
    if not details.allow_lower:
        _refuse_if_graded(session, part)
    _update(session, access, part)
    return part


def change_part(session: Session, access: Access, part_id: int, changes: PartChanges) -> HandPart:
    lock(session, access.course)
    part = parts.find_part(session, access, part_id, removed=True)
    before = part.share, part.removed
    parts.change_part(session, access, part, changes)
    if not changes.allow_lower and before != (part.share, part.removed):
        _refuse_if_graded(session, part)
    _update(session, access, part)
    return part


def take_up(session: Session, access: Access, assignment_id: int) -> None:
    lock(session, access.course)
    assignment = find_assignment(session, access, assignment_id)
    parts.take_up_declared(session, assignment)
    audit.record(session, access, "marking", f"Took up new parts to mark in {assignment.title}.")
    update_assignment(session, assignment)


def change_item(
    session: Session, access: Access, part_id: int, item_id: int, details: ItemIn | None
) -> HandPart:
    """With no `details`, it is deleted."""
    lock(session, access.course)
    part = parts.find_part(session, access, part_id)
    items.change_item(session, access, part, items.find_item(part, item_id), details)
    _update(session, access, part)
    return part


def mark(session: Session, access: Access, part: HandPart, member: Member, details: MarkIn) -> None:
    claims.claim(session, access, part, member)
    lock_members(session, member.course_id, [member.id])
    marks.give_mark(session, access, part, member, details)
    _update(session, access, part, [member.id])


def _refuse_if_graded(session: Session, part: HandPart) -> None:
    has_points = or_(StoredGrade.computed > 0, StoredGrade.member_id.in_(marked_in(part.assigned)))
    graded = select(StoredGrade.id).filter_by(assigned_id=part.assigned_id)
    if count := count_of(session, graded.where(has_points)):
        raise Conflict(
            f"This moves points between the cases and the marks, and may lower {count:,} "
            f"grade{'s' * (count > 1)}. Undoing the change brings them back. Save it anyway?",
            code="grades-would-fall",
            confirm_with={"allow_lower": True},
        )


def _update(
    session: Session, access: Access, part: HandPart, member_ids: list[int] | None = None
) -> None:
    which = AssignedProblem.id == part.assigned_id
    update_grades(session, access.course.id, which, member_ids=member_ids)
