"""Keeps the stored grades equal to what the submissions earn.

Whoever writes a member's grades first locks that member's row and then reads what they rest on.
So a result and a moved deadline, in either order and in any two processes, end in the right grade.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, select
from sqlalchemy.orm import Session, contains_eager

from tensortutor.app.accounts.models import User
from tensortutor.app.assignments.credit import Credit, Terms, best_credit
from tensortutor.app.assignments.models import AssignedProblem, Assignment, Extension
from tensortutor.app.assignments.rules import duties
from tensortutor.app.courses.models import IS_ACTIVE_STUDENT, Member
from tensortutor.app.database import begin_writing, now, upsert
from tensortutor.app.gradebook.attempts import load_attempts
from tensortutor.app.gradebook.models import Grade
from tensortutor.app.gradebook.signals import GradeChange, grade_changed

TermsOf = Callable[[Assignment, int], Terms]


def after_result(session: Session, user_id: int, problem_id: int) -> None:
    """Every result comes through here. On SQLite, one for no assignment costs a single query."""
    _lock(session, select(User.id).where(User.id == user_id))
    _lock(session, select(Member.id).where(Member.user_id == user_id).order_by(Member.id))
    for duty in duties(session, user_id, problem_id):
        _settle(session, [duty.assigned], Member.id == duty.member.id, _always(duty.terms))


def recompute(
    session: Session,
    course_id: int,
    *,
    assignment_id: int | None = None,
    problem_id: int | None = None,
    member_ids: Collection[int] | None = None,
    announce_all: bool = False,
) -> None:
    """All of a course's grades, or those that the arguments narrow it to."""
    who = lock_members(session, course_id, member_ids)
    problems = assigned_in(session, course_id, assignment_id, problem_id)
    if problems:
        _settle(session, problems, who, terms_for(session, who), announce_all)


def lock_members(
    session: Session, course_id: int, member_ids: Collection[int] | None = None
) -> ColumnElement[bool]:
    """Returns the condition that selects them."""
    who = Member.course_id == course_id
    if member_ids is not None:
        who = and_(who, Member.id.in_(member_ids))
    session.flush()
    _lock(session, select(Member.id).where(who).order_by(Member.id))
    return who


def assigned_in(
    session: Session,
    course_id: int,
    assignment_id: int | None = None,
    problem_id: int | None = None,
) -> list[AssignedProblem]:
    """Read afresh, as another transaction may have changed them while this one waited."""
    query = select(AssignedProblem).join(AssignedProblem.assignment).order_by(AssignedProblem.id)
    query = query.where(Assignment.course_id == course_id)
    if assignment_id:
        query = query.where(Assignment.id == assignment_id)
    if problem_id:
        query = query.where(AssignedProblem.problem_id == problem_id)
    query = query.options(contains_eager(AssignedProblem.assignment).joinedload(Assignment.course))
    return list(session.scalars(query.execution_options(populate_existing=True)))


def terms_for(session: Session, who: ColumnElement[bool]) -> TermsOf:
    """The terms of any assignment for any of these members, at the cost of one query."""
    query = select(Extension).join(Extension.member).where(who)
    extensions = {(each.assignment_id, each.member_id): each for each in session.scalars(query)}
    known: dict[tuple[int, Extension | None], Terms] = {}

    def terms_of(assignment: Assignment, member_id: int) -> Terms:
        extension = extensions.get((assignment.id, member_id))
        if (assignment.id, extension) not in known:
            known[assignment.id, extension] = assignment.terms(extension)
        return known[assignment.id, extension]

    return terms_of


def change_of(assigned: AssignedProblem, member_id: int, points: float | None) -> GradeChange:
    assignment = assigned.assignment
    return GradeChange(
        assignment.course_id, assignment.id, assigned.problem_id, member_id, points, assigned.points
    )


def _always(terms: Terms) -> TermsOf:
    return lambda _assignment, _member_id: terms


def _lock(session: Session, rows: Select[Any]) -> None:
    connection = session.connection()
    if connection.dialect.name == "sqlite":
        begin_writing(connection)
    else:
        connection.execute(rows.with_for_update(key_share=True))


def _settle(
    session: Session,
    problems: Sequence[AssignedProblem],
    who: ColumnElement[bool],
    terms_of: TermsOf,
    announce_all: bool = False,
) -> None:
    rows, changes = [], []
    for assigned, member_id, old, new, override in _compare(session, problems, who, terms_of):
        if new == old and not announce_all:
            continue
        rows.append(
            {
                "course_id": assigned.assignment.course_id,
                "member_id": member_id,
                "assigned_id": assigned.id,
                "computed": new.points,
                "submission_id": new.submission_id,
                "late": new.late,
            }
        )
        points = new.points if override is None else override
        if (override is None and new.points != old.points) or (announce_all and points is not None):
            changes.append(change_of(assigned, member_id, points))
    if rows:
        _write(session, rows)
    if changes:
        grade_changed.send(session, changes)


def _compare(
    session: Session,
    problems: Sequence[AssignedProblem],
    who: ColumnElement[bool],
    terms_of: TermsOf,
) -> Iterator[tuple[AssignedProblem, int, Credit, Credit, float | None]]:
    """Each grade that is stored or earned: whose it is, both credits, and any override."""
    attempts = load_attempts(session, who, {assigned.problem_id for assigned in problems})
    grades = (
        select(Grade.assigned_id, Grade.member_id, Grade.override)
        .add_columns(Grade.computed, Grade.submission_id, Grade.late)
        .join(Grade.member)
        .where(who, IS_ACTIVE_STUDENT, Grade.assigned_id.in_([each.id for each in problems]))
    )
    stored = {(row[0], row[1]): (Credit(*row[3:]), row[2]) for row in session.execute(grades)}
    member_ids = sorted({key[0] for key in attempts} | {key[1] for key in stored})
    for assigned in problems:
        for member_id in member_ids:
            made = attempts.get((member_id, assigned.problem_id), [])
            new = best_credit(made, terms_of(assigned.assignment, member_id), assigned.points)
            old, override = stored.get((assigned.id, member_id), (Credit(), None))
            if (assigned.id, member_id) in stored or new.points is not None:
                yield assigned, member_id, old, new, override


def _write(session: Session, rows: list[dict[str, Any]]) -> None:
    insert = upsert(session, Grade).values(updated_at=now())
    replaced = ("computed", "submission_id", "late", "updated_at")
    statement = insert.on_conflict_do_update(
        index_elements=["member_id", "assigned_id"],
        set_={name: insert.excluded[name] for name in replaced},
    )
    session.connection().execute(statement, rows)
