"""The assignments that someone may see. To a student, one that has not opened does not exist."""

from functools import cache
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, joinedload, selectinload

from tensortutor.app.core.database import now
from tensortutor.app.core.errors import NotFound
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.models import Member
from tensortutor.app.grades.assignments.models import AssignedProblem, Assignment
from tensortutor.app.grades.assignments.own_terms import member_terms

IN_ORDER = (Assignment.due_at.nulls_last(), Assignment.opens_at, Assignment.id)


@cache
def with_problems() -> Select[Any]:
    problems = selectinload(Assignment.problems).joinedload(AssignedProblem.problem)
    query = select(Assignment).options(problems, joinedload(Assignment.course))
    return query.where(Assignment.deleted_at.is_(None)).order_by(*IN_ORDER)


def visible_assignments(session: Session, access: Access) -> Select[Any]:
    if exam_id := access.user.exam_id:
        return with_problems().where(
            Assignment.id == exam_id, Assignment.course_id == access.course.id
        )
    if access.member and not access.is_staff:
        return opened_for(session, access.member)
    return with_problems().where(Assignment.course_id == access.course.id)


def opened_for(session: Session, member: Member) -> Select[Any]:
    theirs = member_terms(session, member)
    opened = [each.id for each, _, terms in theirs if terms.has_opened(now())]
    return with_problems().where(Assignment.id.in_(opened))


def find_assignment(session: Session, access: Access, assignment_id: int) -> Assignment:
    assignment: Assignment | None = session.scalar(
        visible_assignments(session, access).where(Assignment.id == assignment_id)
    )
    if assignment is None:
        raise NotFound("This course has no such assignment.")
    return assignment


def find_assigned(assignment: Assignment, slug: str) -> AssignedProblem:
    for assigned in assignment.problems:
        if assigned.problem.slug == slug:
            return assigned
    raise NotFound("This assignment has no such problem.")


def deleted_assignments(course_id: int) -> Select[Assignment]:
    query = select(Assignment).filter_by(course_id=course_id).order_by(Assignment.id.desc())
    return query.where(Assignment.deleted_at.is_not(None))
