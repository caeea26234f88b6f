"""Which result of a submission is in force for a course: its first, or that of a regrade."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, case, func, or_, select, update
from sqlalchemy.orm import Session, aliased, joinedload, undefer

from tensortutor.app.accounts.models import User
from tensortutor.app.courses.access import course_ids
from tensortutor.app.grades.work.models import Regrade, RegradeResult, Stage
from tensortutor.app.submissions.models import Submission, decode_report
from tensortutor.grader.protocol.edits import Found
from tensortutor.grader.protocol.report import Report, Verdict

# Making an alias takes longer than the query that uses it.
_ANOTHER_RESULT = aliased(RegradeResult)


class Candidate(NamedTuple):
    """A result, as far as the choice needs it. Versions are numbered in order."""

    score: float | None
    diagnosis_id: str | None
    version_id: int
    regrade_id: int | None = None
    allow_lower: bool = False


def result_in_force(first: Candidate, regraded: Iterable[Candidate]) -> Candidate:
    """`regraded` are those of the course's applied regrades, oldest first."""
    current = first
    for new in regraded:
        # A submission that stalled and was retried has its first result from a later version.
        if new.score is None or (first.score is not None and new.version_id < first.version_id):
            continue
        if new.score == current.score:
            current = current if new.diagnosis_id in (None, current.diagnosis_id) else new
        elif current.score is None or new.score > current.score or new.allow_lower:
            current = new
    return current


def choose(
    session: Session, *which: ColumnElement[bool], assumed: tuple[int, bool] = (0, False)
) -> Iterator[tuple[int, int, int | None, Candidate]]:
    """For each regraded submission and course: their ids, the regrade cached, the result in force.

    `assumed` is the id of a regrade to take as applied, and whether it may lower scores.
    """
    is_assumed = Regrade.id == assumed[0]
    rows = session.connection().execute(
        select(Submission.id, RegradeResult.course_id, RegradeResult.in_force)
        .add_columns(Submission.score, Submission.diagnosis_id, Submission.version_id)
        .add_columns(RegradeResult.score, RegradeResult.diagnosis_id, Regrade.version_id)
        .add_columns(Regrade.id, case((is_assumed, assumed[1]), else_=Regrade.allow_lower))
        .join_from(RegradeResult, Submission)
        .join(Regrade, Regrade.id == RegradeResult.regrade_id)
        .where(or_(Regrade.stage == Stage.APPLIED, is_assumed), *which)
        .order_by(Submission.id, RegradeResult.course_id, Regrade.id)
    )
    for (submission_id, course_id), group in groupby(rows.all(), lambda row: row[:2]):
        chain = list(group)
        cached = next((row[9] for row in chain if row[2]), None)
        chosen = result_in_force(Candidate(*chain[0][3:6]), (Candidate(*row[6:]) for row in chain))
        yield submission_id, course_id, cached, chosen


def update_in_force(session: Session, *which: ColumnElement[bool]) -> None:
    """The caller has locked the members whose work this is."""
    flags = [
        {"submission_id": submission_id, "regrade_id": regrade_id, "in_force": in_force}
        for submission_id, _, cached, chosen in choose(session, *which)
        if cached != chosen.regrade_id
        for regrade_id, in_force in ((cached, False), (chosen.regrade_id, True))
        if regrade_id
    ]
    if flags:
        session.execute(update(RegradeResult), flags)


def in_force_in(course_id: Any) -> ColumnElement[bool]:
    """For an outer join from Submission to RegradeResult, which the columns below need."""
    ours = RegradeResult.submission_id == Submission.id, RegradeResult.course_id == course_id
    return and_(*ours, RegradeResult.in_force)


def in_force_for(reader: User, within: int | None = None) -> ColumnElement[bool]:
    """The same for a reader's courses. If two of them regraded a submission, the later shows."""
    if within:
        return in_force_in(within)
    each = _ANOTHER_RESULT
    latest = select(func.max(each.regrade_id)).where(
        each.submission_id == Submission.id, each.in_force, each.course_id.in_(course_ids(reader))
    )
    return and_(
        RegradeResult.submission_id == Submission.id,
        RegradeResult.regrade_id == latest.correlate(Submission).scalar_subquery(),
    )


def _column(name: str) -> ColumnElement[Any]:
    regraded = RegradeResult.regrade_id.is_not(None), getattr(RegradeResult, name)
    return case(regraded, else_=getattr(Submission, name))


SCORE, VERDICT, DIAGNOSIS_ID, REPORT = map(
    _column, ("score", "verdict", "diagnosis_id", "report_json")
)
PASSED = VERDICT == "passed"


@dataclass(frozen=True)
class Result:
    """A submission's report under one version of its problem."""

    verdict: Verdict | None
    score: float | None
    diagnosis_id: str | None
    version: int
    graded_at: datetime | None
    regrade_id: int | None = None
    # None until it is graded, and in lists.
    report_json: str | None = None
    # An exam's, which its student may not know yet.
    is_hidden: bool = False
    # Once the search for the line at fault has ended, and only as `result_for` reads it.
    found: Found | None = None

    @property
    def is_final(self) -> bool:
        """There is nothing to wait for. The time that grading takes could give a verdict away."""
        return self.is_hidden or self.verdict is not None

    @property
    def report(self) -> Report | None:
        return decode_report(self.report_json)


def hidden_result(submission: Submission) -> Result:
    return Result(None, None, None, submission.version.number, None, is_hidden=True)


def result_of(
    submission: Submission, regraded: RegradeResult | None = None, *, whole: bool = True
) -> Result:
    source = regraded or submission
    when = regraded.regrade.applied_at if regraded else submission.graded_at
    return Result(
        *(source.verdict, source.score, source.diagnosis_id),
        (regraded.regrade if regraded else submission).version.number,
        when,
        regraded.regrade_id if regraded else None,
        source.report_json if whole and source.verdict else None,
    )


def regraded_results() -> Select[RegradeResult]:
    whole = joinedload(RegradeResult.regrade).joinedload(Regrade.version)
    return select(RegradeResult).join(Submission).options(undefer(RegradeResult.report_json), whole)


def result_seen_by(
    session: Session, reader: User, submission: Submission, within: int | None = None
) -> Result:
    query = regraded_results().where(Submission.id == submission.id, in_force_for(reader, within))
    return result_of(submission, session.scalar(query))
