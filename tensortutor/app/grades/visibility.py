"""Who may see a problem, who may read its private files, and who may change it."""

from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    SQLColumnExpression,
    and_,
    bindparam,
    case,
    or_,
    select,
    true,
)
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.accounts.roles import Role
from tensortutor.app.core.database import now
from tensortutor.app.core.errors import NotFound
from tensortutor.app.core.site import received_at
from tensortutor.app.courses.access import Access, course_ids
from tensortutor.app.courses.models import CourseRole
from tensortutor.app.grades.assignments.assignable import any_assignment, may_assign
from tensortutor.app.grades.assignments.models import Assignment
from tensortutor.app.grades.assignments.own_terms import student_terms
from tensortutor.app.grades.exams import has_sat
from tensortutor.app.problems.audiences import Audience
from tensortutor.app.problems.models import InheritedProblem, Problem
from tensortutor.app.problems.owners import has_owner, owned_by
from tensortutor.app.problems.tracks import TRACK_TITLES
from tensortutor.grader.protocol.package import SLUG

_TRACK_RANK = case(
    {track: rank for rank, track in enumerate(TRACK_TITLES)},
    value=Problem.track,
    else_=len(TRACK_TITLES),
)
TEACHING_ORDER = (_TRACK_RANK, Problem.track, Problem.position, Problem.slug)
_BY_SLUG = select(Problem).where(Problem.slug == bindparam("slug"))


def find_problem(session: Session, user: User, slug: str, within: int | None = None) -> Problem:
    """`within` is the course that the caller's token is limited to, if it is."""
    problem = session.scalar(_BY_SLUG, {"slug": slug}) if SLUG.fullmatch(slug) else None
    # Every submission comes through here, and most problems are open to everyone.
    is_public = problem and problem.audience is Audience.EVERYONE and not user.exam_id
    if problem and is_public and not has_sat(session, user, problem):
        return problem
    if problem and holds(session, problem, _may_see(session, user, within)):
        return problem
    raise NotFound("There is no such problem, or it is not open to you.")


def visible_problems(session: Session, user: User, within: int | None = None) -> Select[Any]:
    return _listed().where(_may_see(session, user, within))


def problems_for_course(access: Access) -> Select[Any]:
    """What its staff are offered to assign."""
    return _listed().where(may_assign(access))


def may_edit(user: User) -> ColumnElement[bool]:
    if user.is_admin:
        return ~Problem.built_in
    return owned_by(course_ids(user, CourseRole.INSTRUCTOR))


def is_its_staff(user: User) -> ColumnElement[bool]:
    return true() if user.is_admin else owned_by(course_ids(user, CourseRole.ASSISTANT))


def may_read_files(user: User) -> ColumnElement[bool]:
    """A course's staff read its problems. Whoever teaches reads those that are shared or
    that their course has assigned, unless they are a student in one that owns or has assigned it.
    """
    if user.is_admin:
        return true()
    staff_in = course_ids(user, CourseRole.ASSISTANT)
    studies_in = course_ids(user).except_(staff_in)
    is_set_for_them = or_(
        owned_by(studies_in),
        any_assignment().where(Assignment.course_id.in_(studies_in)),
    )
    return or_(is_its_staff(user), and_(_is_lent_to(user), ~is_set_for_them))


def holds(session: Session, problem: Problem, condition: ColumnElement[bool]) -> bool:
    return session.scalar(select(Problem.id).where(Problem.id == problem.id, condition)) is not None


def _listed() -> Select[Any]:
    return select(Problem).where(~Problem.archived).order_by(*TEACHING_ORDER)


def _may_see(session: Session, user: User, within: int | None) -> ColumnElement[bool]:
    """Each course's students wait for their own course's assignment, and for no other's."""

    def courses(role: CourseRole) -> Select[Any]:
        ids = course_ids(user, role)
        return ids if within is None else ids.where(ids.selected_columns[0] == within)

    theirs = student_terms(session, user.id)
    # Work that came before an exam's end counts, however long it then waited for its turn.
    at = received_at(session) if user.exam_id else now()
    shown, sat = [], []
    for assignment, _, terms in theirs:
        if not (terms.shows_problems(at) or terms.shows_problems(now())):
            sat += [assignment.id] if terms.clock and terms.clock.started_at else []
        elif within in (None, assignment.course_id) and user.exam_id in (None, assignment.id):
            shown.append(assignment.id)
    assigned = any_assignment().where(Assignment.id.in_(shown))
    if user.exam_id:
        return assigned
    member_of, staff_in = courses(CourseRole.STUDENT), courses(CourseRole.ASSISTANT)

    def lists_it(owner: SQLColumnExpression[Any]) -> ColumnElement[bool]:
        waits = any_assignment().where(Assignment.course_id == owner).correlate(InheritedProblem)
        return and_(owner.in_(member_of), ~waits)

    for_practice = and_(~Problem.held_back, has_owner(lists_it))
    unassigned = or_(for_practice, and_(Problem.shared, or_(~Problem.held_back, _teaches(user))))
    return or_(
        assigned,
        # Or practice would tell them their result.
        and_(unassigned, ~any_assignment().where(Assignment.id.in_(sat))),
        owned_by(staff_in),
        any_assignment().where(Assignment.course_id.in_(staff_in)),
    )


def _is_lent_to(user: User) -> ColumnElement[bool]:
    staff_in = course_ids(user, CourseRole.ASSISTANT)
    assigned = any_assignment().where(Assignment.course_id.in_(staff_in))
    return or_(assigned, and_(Problem.shared, _teaches(user)))


def _teaches(user: User) -> ColumnElement[bool]:
    if user.role.covers(Role.INSTRUCTOR):
        return true()
    return course_ids(user, CourseRole.ASSISTANT).exists()
