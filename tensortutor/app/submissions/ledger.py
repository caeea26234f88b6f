"""The database's record of which submissions are owed a result, and by which process.

Each change is one conditional UPDATE, so processes may race freely: a submission that is graded
twice still gets one result.
"""

from collections.abc import Collection, Container, Sequence

from sqlalchemy import ColumnElement, func, or_, select, update
from sqlalchemy.orm import Session, selectinload, undefer

from tensortutor.app.catalog.models import Problem
from tensortutor.app.queue.runner import PROCESS_ID
from tensortutor.app.submissions.models import UNGRADED, Status, Submission, result_columns
from tensortutor.app.submissions.signals import submission_graded
from tensortutor.grader.errors import ProblemFault
from tensortutor.grader.report import Report

_LONGEST_FAULT = 2000
# Well below the number of parameters that a statement may have. The next sweep takes the rest.
_MOST_ADOPTED = 10_000


def record_result(session: Session, submission_id: int, report: Report) -> Submission | None:
    """None if it has a result already, or is gone."""
    submission = session.scalar(
        update(Submission)
        .where(Submission.id == submission_id, Submission.status != Status.GRADED)
        .values(result_columns(report))
        .returning(Submission)
        .options(undefer(Submission.report_json))
        .execution_options(synchronize_session=False)
    )
    if submission:
        submission_graded.send(session, submission)
    return submission


def record_fault(session: Session, submission_id: int, error: BaseException) -> None:
    place = ""
    if isinstance(error, ProblemFault) and error.file:
        place = f"{error.file}, line {error.line}: " if error.line else f"{error.file}: "
    fault = (
        (place + str(error))[:_LONGEST_FAULT].replace("\0", "").encode(errors="replace").decode()
    )
    session.execute(
        update(Submission)
        .where(Submission.id == submission_id, Submission.status == Status.QUEUED)
        .values(status=Status.STALLED, was_stalled=True, holder=None, fault=fault)
    )


def count_queued(session: Session, *conditions: ColumnElement[bool]) -> int:
    count = select(func.count()).where(UNGRADED, Submission.status == Status.QUEUED, *conditions)
    return session.execute(count).scalar_one()


def adopt_orphans(
    session: Session, others: Collection[str], held: Container[int]
) -> Sequence[Submission]:
    """Take over queued submissions that are neither `held` here nor by the living `others`."""
    orphaned = (
        Submission.status == Status.QUEUED,
        or_(Submission.holder.is_(None), Submission.holder.not_in(others)),
    )
    # Looking first means that the usual answer, none, costs no write.
    candidates = session.scalars(select(Submission.id).where(UNGRADED, *orphaned))
    ids = [candidate for candidate in candidates if candidate not in held][:_MOST_ADOPTED]
    return _claim(session, Submission.id.in_(ids), *orphaned) if ids else []


def requeue_stalled(session: Session, which: ColumnElement[bool]) -> Sequence[Submission]:
    """They move to their problem's current version, which is where a fix would be."""
    current = select(Problem.version_id).where(Problem.id == Submission.problem_id)
    stalled = Submission.status == Status.STALLED
    return _claim(session, stalled, which, version_id=current.scalar_subquery())


def _claim(
    session: Session, *conditions: ColumnElement[bool], **changes: object
) -> Sequence[Submission]:
    claimed = session.scalars(
        update(Submission)
        .where(UNGRADED, *conditions)
        .values(status=Status.QUEUED, holder=PROCESS_ID, **changes)
        .returning(Submission)
        .options(
            undefer(Submission.code),
            selectinload(Submission.problem),
            selectinload(Submission.version),
        )
        .execution_options(synchronize_session=False, populate_existing=True)
    )
    submissions = sorted(claimed, key=lambda submission: submission.id)
    for submission in submissions:
        # Read while the session is open, as the desk will need it.
        _ = submission.version.package
    return submissions
