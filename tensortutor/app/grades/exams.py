"""Who is sitting an exam, and what exams hide from their students."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import ColumnElement, and_, bindparam, func, select, true
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core.database import now
from tensortutor.app.courses.models import IS_ACTIVE_STUDENT, Member
from tensortutor.app.grades.assignments.models import AssignedProblem, Assignment, Sitting
from tensortutor.app.grades.assignments.own_terms import exams_started, terms_in, terms_where
from tensortutor.app.grades.assignments.terms import Terms
from tensortutor.app.problems.models import Problem
from tensortutor.app.submissions.models import Submission
from tensortutor.grader.protocol.report import PartReport, Report

_SAT = (
    select(Sitting.assignment_id)
    .join(Member)
    .join(AssignedProblem, AssignedProblem.assignment_id == Sitting.assignment_id)
    .where(
        Member.user_id == bindparam("user_id"),
        AssignedProblem.problem_id == bindparam("problem_id"),
    )
    .limit(1)
)


def has_sat(session: Session, user: User, problem: Problem) -> bool:
    """Whether they have ever started an exam that holds it."""
    return bool(session.connection().scalar(_SAT, {"user_id": user.id, "problem_id": problem.id}))


def current_exam(session: Session, user: User) -> tuple[Assignment, Member, Terms] | None:
    if user.exam_id is None:
        return None
    return next(
        (each for each in exams_started(session, user.id) if each[0].id == user.exam_id), None
    )


def started_at(session: Session, user: User) -> datetime | None:
    """When the exam that they are sitting began. What they wrote before then is out of reach."""
    exam = current_exam(session, user)
    return exam[2].clock.started_at if exam and exam[2].clock else None


def hidden_exams(session: Session, user: User) -> set[int]:
    """Those that they have started, and whose results they may not see yet."""
    theirs = exams_started(session, user.id)
    return {assignment.id for assignment, _, terms in theirs if not terms.shows_results(now())}


def hidden_from(session: Session, assignment: Assignment, *who: ColumnElement[bool]) -> set[int]:
    """The members whose results in it must not leave the server yet."""
    theirs = terms_in(session, assignment, *who) if assignment.exam else {}
    return {each for each, terms in theirs.items() if not terms.is_released or terms.is_open(now())}


def count_unfinished(session: Session, assignment: Assignment) -> int:
    theirs = terms_in(session, assignment, IS_ACTIVE_STUDENT) if assignment.exam else {}
    return sum(not terms.is_closed(now()) for terms in theirs.values())


def uncollected(session: Session) -> Iterator[tuple[Assignment, Member, Terms]]:
    running = select(Sitting.assignment_id).where(Sitting.ended_at.is_(None)).distinct()
    if ids := session.scalars(running).all():
        is_running = Sitting.started_at.is_not(None), Sitting.ended_at.is_(None)
        yield from terms_where(session, Assignment.id.in_(ids), *is_running)


def for_an_exam(run: Report) -> Report:
    """The visible cases, and nothing that explains them. A field that is not named here goes."""
    kept = ("verdict", "score", "message", "cases", "load", "expression", "found_entry_point")
    parts = [
        PartReport(each.name, each.points, each.earned, stand_ins=each.stand_ins)
        for each in run.parts
    ]
    return Report(**{name: getattr(run, name) for name in kept}, diagnosis=None, parts=parts)


def within_reach(user: User) -> ColumnElement[bool]:
    """Of submissions. During an exam, earlier code is out of reach."""
    if user.exam_id is None:
        return true()
    return and_(Submission.user_id == user.id, Submission.assignment_id == user.exam_id)


def is_shown(session: Session, user: User) -> ColumnElement[bool]:
    """Of the user's own submissions: whether they may know its result."""
    hidden = hidden_exams(session, user)
    shown = func.coalesce(Submission.assignment_id, 0).not_in(hidden) if hidden else true()
    return and_(shown, within_reach(user))
