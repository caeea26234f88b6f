"""Which problems a course may assign."""

from sqlalchemy import ColumnElement, Exists, SQLColumnExpression, and_, exists, or_, select

from tensortutor.app.courses.access import Access
from tensortutor.app.courses.models import CourseRole, Member
from tensortutor.app.grades.assignments.models import IS_ASSIGNED, AssignedProblem, Assignment
from tensortutor.app.problems.models import Problem
from tensortutor.app.problems.owners import has_owner, owned_by

_INSTRUCTS = and_(Member.role == CourseRole.INSTRUCTOR, Member.active)


def may_assign(access: Access) -> ColumnElement[bool]:
    """An instructor may bring their problems from their other courses, and only they may."""
    if access.is_limited_to_course:
        return is_within(access.course.id)
    taught = select(Member.course_id).where(Member.user_id == access.user.id, _INSTRUCTS)
    return or_(is_within(access.course.id), owned_by(taught))


def may_assign_again(course_id: int) -> ColumnElement[bool]:
    """For a problem that was chosen for this course before, or for the one that it is a copy of."""
    return or_(is_within(course_id), shares_an_instructor(course_id))


def is_within(course_id: int) -> ColumnElement[bool]:
    """It is nothing that another course keeps to itself."""
    assigned = any_assignment().where(Assignment.course_id == course_id)
    return or_(Problem.shared, owned_by([course_id]), assigned)


def shares_an_instructor(course_id: int | SQLColumnExpression[int]) -> ColumnElement[bool]:
    """A course that owns the problem is this one, or has one of its instructors."""
    instructors = select(Member.user_id).where(Member.course_id == course_id, _INSTRUCTS)
    instructors = instructors.correlate_except(Member)
    taught = select(Member.course_id).where(Member.user_id.in_(instructors), _INSTRUCTS)
    return has_owner(lambda owner: or_(owner == course_id, owner.in_(taught)))


def any_assignment() -> Exists:
    """Whether any assignment holds the problem."""
    return (
        exists()
        .where(AssignedProblem.problem_id == Problem.id, IS_ASSIGNED)
        .where(Assignment.id == AssignedProblem.assignment_id)
        .correlate(Problem)
    )
