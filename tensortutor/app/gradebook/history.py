"""The submissions behind one grade, and what each of them earns."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from tensortutor.app.assignments.credit import Attempt, Terms, best_credit, counted
from tensortutor.app.assignments.models import AssignedProblem
from tensortutor.app.assignments.rules import counts_in_courses
from tensortutor.app.courses.models import Member
from tensortutor.app.gradebook.attempts import IN_FORCE, SCORE
from tensortutor.app.regrades.models import Rescore
from tensortutor.app.submissions.models import Status, Submission


@dataclass(frozen=True)
class Entry:
    """`score` is the one that counts: a regrade's, where `regrade_id` is set."""

    submission_id: int
    received_at: datetime
    status: Status
    score: float | None
    original_score: float | None
    regrade_id: int | None
    points: float | None
    note: str


def history(
    session: Session, assigned: AssignedProblem, member: Member, terms: Terms
) -> list[Entry]:
    """Newest first. Work from before the assignment opened is the student's own affair."""
    found = session.execute(
        select(Submission, SCORE, Rescore.regrade_id)
        .join(Member, Member.user_id == Submission.user_id)
        .outerjoin(Rescore, IN_FORCE)
        .where(Member.id == member.id, Submission.problem_id == assigned.problem_id)
        .where(Submission.received_at >= terms.opens_at, counts_in_courses([member.course_id]))
    )
    # Sorted here: to save itself the sort, SQLite would read the whole class's submissions.
    rows = sorted(found, key=lambda row: (row[0].received_at, row[0].id), reverse=True)
    attempts = [Attempt(each.id, each.received_at, at, each.was_stalled) for each, at, _ in rows]
    within = set(counted(attempts, terms))
    return [
        Entry(
            each.id,
            each.received_at,
            each.status,
            score,
            each.score,
            regrade_id,
            best_credit([attempt], terms, assigned.points).points if attempt in within else None,
            _note(attempt, terms, attempt in within),
        )
        for attempt, (each, score, regrade_id) in zip(attempts, rows, strict=True)
    ]


def _note(attempt: Attempt, terms: Terms, counts: bool) -> str:
    if terms.is_closed(attempt.received_at):
        return "After it closed"
    if not counts:
        return "Over the attempt limit"
    if terms.is_late(attempt.received_at):
        return f"Late: {terms.percent_at(attempt.received_at):g}% credit"
    return "Held up by a fault: no attempt spent" if attempt.free else ""
