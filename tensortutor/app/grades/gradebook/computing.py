"""Reads what grades rest on, and hands it to `grade_of`. Nothing here writes."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from sqlalchemy import and_, bindparam, exists, select
from sqlalchemy.orm import Session, aliased

from tensortutor.app.courses.models import IS_ACTIVE_STUDENT, Course, Member
from tensortutor.app.grades.assignments.models import (
    USUAL,
    AssignedProblem,
    Assignment,
    Override,
    OwnTerms,
)
from tensortutor.app.grades.assignments.own_terms import pairs
from tensortutor.app.grades.assignments.terms import Terms
from tensortutor.app.grades.gradebook.grade import Grade, Mark, Work, grade_of
from tensortutor.app.grades.gradebook.hand_shares import HandShares
from tensortutor.app.grades.work.belonging import SENT_TO_COURSE
from tensortutor.app.grades.work.models import Attempt, RegradeResult
from tensortutor.app.grades.work.results import PASSED, SCORE, in_force_in
from tensortutor.app.submissions.models import Submission

# The id of an assigned problem, and that of a member.
Key = tuple[int, int]

_OTHER = aliased(AssignedProblem)
# Once that assignment has let the problem go, the work is as good as practice.
_SENT_TO_ANOTHER = exists().where(
    _OTHER.assignment_id == Submission.assignment_id,
    _OTHER.problem_id == Submission.problem_id,
    _OTHER.id != AssignedProblem.id,
    _OTHER.removed_at.is_(None),
)
_IS_ATTEMPT = and_(
    Attempt.submission_id == Submission.id, Attempt.assigned_id == AssignedProblem.id
)
_WORK = (
    select(AssignedProblem.id, Member.id, Submission.received_at, Submission.id, SCORE, PASSED)
    .add_columns(Attempt.assigned_id.is_not(None), Submission.is_free, Submission.after_solution)
    .join_from(Member, Course)
    .join(Submission, Submission.user_id == Member.user_id)
    .join(AssignedProblem, AssignedProblem.problem_id == Submission.problem_id)
    .outerjoin(Attempt, _IS_ATTEMPT)
    .outerjoin(RegradeResult, in_force_in(Course.id))
    .where(IS_ACTIVE_STUDENT, SENT_TO_COURSE, ~_SENT_TO_ANOTHER)
    .where(Submission.problem_id.in_(bindparam("problem_ids")))
    .where(AssignedProblem.id.in_(bindparam("assigned_ids")))
    .where(Member.id.in_(bindparam("member_ids")))
)
_MARKS = (
    select(Override.assigned_id, Override.member_id)
    .add_columns(Override.points, Override.out_of, Override.comment)
    .where(Override.assigned_id.in_(bindparam("assigned_ids")))
    .where(Override.member_id.in_(bindparam("member_ids")))
)
_OWN_TERMS = (
    pairs(Assignment.id, Member.id)
    .where(Assignment.id.in_(bindparam("assignment_ids")))
    .where(Member.id.in_(bindparam("member_ids")))
)


class GradeInputs:
    """All that some members' grades on some of a course's problems rest on."""

    def __init__(
        self, session: Session, problems: Sequence[AssignedProblem], member_ids: Collection[int]
    ) -> None:
        ids = {
            "assigned_ids": [each.id for each in problems],
            "assignment_ids": list({each.assignment_id for each in problems}),
            "problem_ids": list({each.problem_id for each in problems}),
            "member_ids": list(member_ids),
        }
        read = partial(session.connection().execute, parameters=ids)
        self._work: dict[Key, list[Work]] = defaultdict(list)
        for row in read(_WORK):
            self._work[row[:2]].append(Work(*row[2:]))
        self._marks = {row[:2]: Mark(*row[2:]) for row in read(_MARKS)}
        self._own = {row[:2]: OwnTerms(*row[2:]) for row in read(_OWN_TERMS)}
        self._by_hand = HandShares(session, ids["assigned_ids"], ids["member_ids"])
        self._terms = cache(Assignment.terms)

    def terms(self, assignment: Assignment, member_id: int) -> Terms:
        return self._terms(
            assignment, assignment.relevant(self._own.get((assignment.id, member_id), USUAL))
        )

    def grade(
        self, assigned: AssignedProblem, member_id: int, scores: Mapping[int, float | None] = {}
    ) -> Grade:
        """`scores` are by submission, and take the place of those in force."""
        sent = self._work.get((assigned.id, member_id), [])
        if scores:
            sent = [
                each._replace(score=scores.get(each.submission_id, each.score)) for each in sent
            ]
        terms = self.terms(assigned.assignment, member_id)
        mark = self._marks.get((assigned.id, member_id))
        return grade_of(
            terms, assigned.points, sent, mark, self._by_hand.of(assigned.id, member_id)
        )

    def points_on_release(self, assigned: AssignedProblem, member_id: int) -> float:
        """With the marks by hand that still wait for it. Judge by this whether a grade falls."""
        key = assigned.id, member_id
        terms = replace(self.terms(assigned.assignment, member_id), is_released=True)
        sent, by_hand = self._work.get(key, []), self._by_hand.of(*key)
        return grade_of(terms, assigned.points, sent, self._marks.get(key), by_hand).points or 0
