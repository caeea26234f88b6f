"""When a student's courses let them see a solution, and which solutions they have read."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import bindparam, exists, or_, select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core.database import now, upsert
from tensortutor.app.core.errors import Forbidden
from tensortutor.app.courses.access import course_ids
from tensortutor.app.courses.models import IS_ACTIVE_STUDENT, Course, Member
from tensortutor.app.grades.assignments.assigned import StudentProblem, assigned_to
from tensortutor.app.grades.assignments.models import (
    IS_ASSIGNED,
    AssignedProblem,
    Assignment,
    Release,
    SolutionRead,
)
from tensortutor.app.grades.assignments.own_terms import class_terms
from tensortutor.app.grades.visibility import holds, may_read_files
from tensortutor.app.problems.models import Problem
from tensortutor.app.problems.owners import owned_by

# A pattern, because the grader accepts pasted code that Python cannot parse.
_DEFINED = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)
_READ = select(SolutionRead.problem_id).where(SolutionRead.user_id == bindparam("user_id"))


@dataclass(frozen=True)
class SolutionRule:
    """True if the solution may be shown. If it is `released`, nobody need solve or give up."""

    refusal: str = ""
    released: bool = False

    def __bool__(self) -> bool:
        return not self.refusal


def may_see_solution(
    session: Session, user: User, problem: Problem, *, solved: bool
) -> SolutionRule:
    """Where the user has not `solved` it, the question is whether they may give up and look."""
    if assigned := assigned_to(session, user.id, problem.id):
        refusals = (_refusal(session, own) for own in assigned)
        return SolutionRule(next(filter(None, refusals), ""), released=True)
    if is_kept_from_outsider(session, user, problem):
        return SolutionRule("This problem's solution is only for the courses that use it.")
    forbidden = exists().where(
        Member.user_id == user.id,
        IS_ACTIVE_STUDENT,
        Course.id == Member.course_id,
        Course.archived_at.is_(None),
        ~Course.allow_giving_up,
    )
    if not solved and session.scalar(select(forbidden)):
        return SolutionRule("Your course shows a solution only after you have solved the problem.")
    return SolutionRule()


def refuse_spoiler(session: Session, user: User, problem: Problem) -> None:
    if assignments_hiding(session, user, problem):
        raise Forbidden(
            "This solution also solves a problem that your course has assigned, so it is "
            "hidden for now.",
            code="solution-withheld",
        )


def assignments_hiding(session: Session, user: User, problem: Problem) -> list[Assignment]:
    """The user's that hold this problem, or one that its solution solves, and do not release it."""
    theirs = assigned_to(session, user.id)
    problems = select(Problem).where(Problem.id.in_({own.assigned.problem_id for own in theirs}))
    solved = {each.id for each in session.scalars(problems) if _solves(problem, each)}
    return [
        own.assigned.assignment
        for own in theirs
        if own.assigned.problem_id in (problem.id, *solved) and _refusal(session, own)
    ]


def record_reading(session: Session, user: User, problem: Problem) -> None:
    reading = upsert(session, SolutionRead).values(user_id=user.id, problem_id=problem.id)
    session.execute(reading.on_conflict_do_nothing())


def has_read_solution(session: Session, user_id: int | None, problem: Problem) -> bool:
    """Its own, or another that solves it too."""
    read = session.connection().scalars(_READ, {"user_id": user_id}).all()
    if not read or problem.id in read:
        return bool(read)
    others = session.scalars(select(Problem).where(Problem.id.in_(read)))
    return any(_solves(other, problem) for other in others)


def is_kept_from_outsider(session: Session, user: User, problem: Problem) -> bool:
    """Or any student could fetch it with a second account, or through a friend."""
    if problem.built_in:
        return False
    if holds(session, problem, or_(owned_by(course_ids(user)), may_read_files(user))):
        return False
    if problem.course_id:
        return True
    # It is the whole server's, so it is kept only while some course keeps it.
    holding = select(Assignment).join(AssignedProblem).filter_by(problem_id=problem.id)
    return any(why_withheld(session, each) for each in session.scalars(holding.where(IS_ASSIGNED)))


def _refusal(session: Session, own: StudentProblem) -> str:
    assignment = own.assigned.assignment
    if assignment.solutions is not Release.NEVER and not own.terms.is_closed(now()):
        return "Your course has assigned this problem, so its solution is hidden for now."
    return why_withheld(session, assignment)


def why_withheld(session: Session, assignment: Assignment) -> str:
    """Why the class as a whole may not have its solutions: one who has them can pass them on."""
    if assignment.solutions is Release.NEVER:
        return "Your course does not release the solution to this problem."
    is_running = any(
        not (terms.is_closed(now()) and terms.shows_results(now()))
        for terms in class_terms(session, assignment)
    )
    if is_running or (assignment.solutions_at and now() < assignment.solutions_at):
        return "Your course has not released the solution to this problem yet."
    return ""


def _solves(problem: Problem, other: Problem) -> bool:
    """A copy's solution solves its original, and a network's solution holds that of its block."""
    ours, theirs = problem.version.package, other.version.package.files
    solved = _names_in(ours.files.get("solution.py", "")).union(ours.about.also_solves)
    asked = _names_in(theirs.get("starter.py", "")) or _names_in(theirs.get("solution.py", ""))
    return bool(solved & asked)


@lru_cache(maxsize=1024)
def _names_in(source: str) -> frozenset[str]:
    return frozenset(_DEFINED.findall(source))
