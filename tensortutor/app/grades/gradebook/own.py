"""One student's grades, with their reasons."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core.database import now
from tensortutor.app.core.errors import Forbidden
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.models import Member
from tensortutor.app.grades.assignments.assigned import assigned_to
from tensortutor.app.grades.assignments.finding import find_assigned, with_problems
from tensortutor.app.grades.assignments.models import AssignedProblem, Assignment
from tensortutor.app.grades.assignments.own_terms import student_terms
from tensortutor.app.grades.assignments.points import total
from tensortutor.app.grades.assignments.terms import Phase, Terms
from tensortutor.app.grades.gradebook.computing import GradeInputs
from tensortutor.app.grades.gradebook.grade import Grade
from tensortutor.app.problems.models import Problem


class ProblemGrade(NamedTuple):
    assigned: AssignedProblem
    grade: Grade


@dataclass(frozen=True)
class AssignmentGrades:
    assignment: Assignment
    member: Member
    terms: Terms
    problems: list[ProblemGrade]

    @property
    def points(self) -> float | None:
        return total(each.grade.points for each in self.problems)

    @property
    def solved(self) -> int:
        return sum(each.grade.solved for each in self.problems)

    @property
    def phase(self) -> Phase:
        return self.terms.phase_at(now())

    @property
    def percent_now(self) -> float:
        return self.terms.percent_at(now())

    @property
    def is_extended(self) -> bool:
        return self.terms.has_extension

    def for_the_student(self) -> "AssignmentGrades":
        """Without what an exam still hides."""
        if self.terms.shows_results(now()):
            return self
        shown = self.problems if self.terms.shows_problems(now()) else []
        return replace(self, problems=[each._replace(grade=each.grade.hidden()) for each in shown])

    @property
    def minutes_if_started_now(self) -> float:
        at, minutes = now(), self.terms.clock.minutes if self.terms.clock else 0
        return (
            min(minutes, (due - at) // timedelta(minutes=1))
            if (due := self.terms.due_at)
            else minutes
        )

    @property
    def is_hidden(self) -> bool:
        return not self.terms.shows_results(now())


def grades_of(
    session: Session, member: Member, assignments: Sequence[Assignment]
) -> list[AssignmentGrades]:
    inputs = GradeInputs(session, [p for each in assignments for p in each.problems], [member.id])
    return [
        AssignmentGrades(
            each,
            member,
            inputs.terms(each, member.id),
            [ProblemGrade(p, inputs.grade(p, member.id)) for p in each.problems],
        )
        for each in assignments
    ]


def find_grade(
    session: Session, access: Access, assignment: Assignment, member: Member, slug: str
) -> tuple[AssignmentGrades, ProblemGrade]:
    [own] = grades_of(session, member, [assignment])
    if own.is_hidden and not access.is_staff:
        raise Forbidden(
            "This exam's results are hidden until staff release them.", code="not-released"
        )
    return own, own.problems[assignment.problems.index(find_assigned(assignment, slug))]


def own_grades(
    session: Session, user: User, *, slug: str | None = None, course_id: int | None = None
) -> list[AssignmentGrades]:
    """In their current assignments, or those of them that hold one problem."""
    ids = defaultdict[Member, list[int]](list)
    for assignment, member, terms in student_terms(session, user.id):
        if _is_current(user, assignment, terms) and course_id in (None, member.course_id):
            ids[member].append(assignment.id)
    which = [Assignment.problems.any(AssignedProblem.problem.has(slug=slug))] if slug else []
    found = []
    for member in sorted(ids, key=lambda each: each.id):
        theirs = with_problems().where(Assignment.id.in_(ids[member]), *which)
        if assignments := session.scalars(theirs).all():
            found += grades_of(session, member, assignments)
    shown = [each.for_the_student() for each in found]
    return [each for each in shown if each.problems or not slug]


def own_grades_on(session: Session, user: User, problem: Problem) -> list[AssignmentGrades]:
    """As `own_grades` for this problem, without the assignments' other problems."""
    found = []
    for own in assigned_to(session, user.id, problem.id):
        if _is_current(user, assignment := own.assigned.assignment, own.terms):
            inputs = GradeInputs(session, [own.assigned], [own.member.id])
            grade = ProblemGrade(own.assigned, inputs.grade(own.assigned, own.member.id))
            found.append(AssignmentGrades(assignment, own.member, own.terms, [grade]))
    return [shown for each in found if (shown := each.for_the_student()).problems]


def _is_current(user: User, assignment: Assignment, terms: Terms) -> bool:
    """It has opened, in a course that is running. During an exam, only that is."""
    is_running = assignment.course.archived_at is None
    return is_running and terms.has_opened(now()) and user.exam_id in (None, assignment.id)


def due_soon(session: Session, user: User) -> list[AssignmentGrades]:
    """What can still earn points, soonest due first."""
    open_now = [each for each in own_grades(session, user) if each.phase != "closed"]
    return sorted(open_now, key=lambda each: (each.terms.due_at is None, each.terms.due_at or 0))
