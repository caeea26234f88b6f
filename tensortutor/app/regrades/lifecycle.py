"""A regrade from start to end. No grade changes before `apply`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, exists, func, insert, literal, select, update
from sqlalchemy.orm import Session, joinedload

from tensortutor.app.assignments.models import AssignedProblem, Assignment
from tensortutor.app.catalog.models import Problem
from tensortutor.app.courses import audit
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.models import IS_ACTIVE_STUDENT, AuditEntry, Course, Member
from tensortutor.app.database import lock, now
from tensortutor.app.errors import Conflict, Invalid, NotFound
from tensortutor.app.gradebook.computing import lock_members, recompute
from tensortutor.app.gradebook.points import written
from tensortutor.app.regrades.models import Regrade, Rescore, Stage
from tensortutor.app.regrades.preview import changes_of, differing
from tensortutor.app.submissions.models import Submission

# Well below the number of parameters that a statement may have.
_BATCH = 10_000
_UNFINISHED = (Stage.RUNNING, Stage.READY)


def regrades_of(course_id: int) -> Select[Any]:
    query = select(Regrade).where(Regrade.course_id == course_id).order_by(Regrade.id.desc())
    return query.options(joinedload(Regrade.problem), joinedload(Regrade.version))


def find_regrade(session: Session, access: Access, regrade_id: int) -> Regrade:
    regrade = session.get(Regrade, regrade_id)
    if regrade is None or regrade.course_id != access.course.id:
        raise NotFound("This course has no such regrade.")
    return regrade


def regradable(course_id: int) -> Select[Any, Any]:
    """Each problem that the course has assigned, and when it first opened there."""
    first_opened = (
        select(AssignedProblem.problem_id, func.min(Assignment.opens_at).label("at"))
        .join(AssignedProblem.assignment)
        .where(Assignment.course_id == course_id)
        .group_by(AssignedProblem.problem_id)
        .subquery()
    )
    query = select(Problem, first_opened.c.at).order_by(Problem.title)
    return query.join(first_opened, first_opened.c.problem_id == Problem.id)


def start(session: Session, access: Access, slug: str) -> Regrade:
    """It takes the place of any unfinished regrade of the same problem."""
    course = access.course
    found = session.execute(regradable(course.id).where(Problem.slug == slug)).first()
    if found is None:
        raise Invalid(f"No assignment of this course holds a problem named {slug}.")
    problem = found[0]
    lock(session, course)
    earlier = select(Regrade).filter_by(course_id=course.id, problem_id=problem.id)
    for unfinished in session.scalars(earlier.where(Regrade.stage.in_(_UNFINISHED))).all():
        discard(session, unfinished)
    regrade = Regrade(course_id=course.id, problem=problem, version=problem.version)
    session.add(regrade)
    session.flush()
    _owe(session, regrade)
    regrade.stage = Stage.RUNNING if regrade.total else Stage.READY
    return regrade


def catch_up(session: Session, course_id: int, who: ColumnElement[bool]) -> None:
    """Those who were not students of the course during a regrade get it all the same."""
    latest = _latest_applied(course_id)
    if session.scalars(latest).first() is None:
        return
    lock(session, session.get_one(Course, course_id))
    for regrade in session.scalars(select(Regrade).where(Regrade.id.in_(latest))).all():
        hold(session, regrade)
        _owe(session, regrade, who, Submission.received_at <= regrade.created_at)


def enforce_caught_up(session: Session, regrade: Regrade) -> None:
    """The caller has locked the course, and holds the regrade."""

    def log(summary: str, member_id: int) -> None:
        about = {"course_id": regrade.course_id, "member_id": member_id}
        session.add(AuditEntry(action="catch-up", summary=summary, **about))

    # A later one has taken its place, and covers the same students.
    if regrade.id in session.scalars(_latest_applied(regrade.course_id)).all():
        _enforce(session, regrade, log)


def _latest_applied(course_id: int) -> Select[int]:
    applied = select(func.max(Regrade.id)).filter_by(course_id=course_id, stage=Stage.APPLIED)
    return applied.group_by(Regrade.problem_id)


def _owe(session: Session, regrade: Regrade, *which: ColumnElement[bool]) -> None:
    """Also for work that counts for nothing today, since an extension could make it count."""
    course = session.get_one(Course, regrade.course_id)
    found = session.execute(regradable(course.id).where(Problem.id == regrade.problem_id)).first()
    if found is None:
        return
    held = exists().where(Rescore.regrade_id == regrade.id, Rescore.submission_id == Submission.id)
    owed = (
        select(literal(regrade.id), Member.course_id, Submission.id)
        .join(Submission, Submission.user_id == Member.user_id)
        .where(Member.course_id == course.id, IS_ACTIVE_STUDENT, ~held, *which)
        .where(Submission.problem_id == regrade.problem_id, Submission.received_at >= found.at)
    )
    if course.archived_at:
        owed = owed.where(Submission.received_at <= course.archived_at)
    session.execute(insert(Rescore).from_select(["regrade_id", "course_id", "submission_id"], owed))
    regrade.total = regrade.done + count_owed(session, regrade)


def count_owed(session: Session, regrade: Regrade) -> int:
    owed = select(func.count()).select_from(Rescore).filter_by(regrade_id=regrade.id, owed=True)
    return session.scalars(owed).one()


def discard(session: Session, regrade: Regrade) -> None:
    hold(session, regrade)
    if regrade.stage is Stage.APPLIED:
        raise Conflict("This regrade has been applied. To change its outcome, run another.")
    regrade.stage = Stage.DISCARDED
    session.execute(delete(Rescore).where(Rescore.regrade_id == regrade.id))


def apply(session: Session, access: Access, regrade: Regrade, allow_lower: bool) -> None:
    lock(session, access.course)
    hold(session, regrade)
    check_ready(regrade)
    regrade.stage, regrade.applied_at, regrade.allow_lower = Stage.APPLIED, now(), allow_lower
    log = partial(audit.record, session, access, "regrade")
    _enforce(session, regrade, log)
    rule = "allowing lower scores" if allow_lower else "lowering no score"
    log(
        f"Regraded {regrade.problem.title} with version {regrade.version.number}, {rule}. "
        f"Grades changed: {regrade.grades_changed}."
    )
    # For whoever joined while it ran.
    _owe(session, regrade, Submission.received_at <= regrade.created_at)


def _enforce(session: Session, regrade: Regrade, log: Callable[..., None]) -> None:
    lock_members(session, regrade.course_id)
    changes = changes_of(session, regrade, regrade.allow_lower)
    taken = differing(regrade, regrade.allow_lower).subquery()
    submission_ids = session.scalars(select(taken.c.submission_id)).all()
    for batch in range(0, len(submission_ids), _BATCH):
        session.execute(
            update(Rescore)
            .where(Rescore.course_id == regrade.course_id)
            .where(Rescore.submission_id.in_(submission_ids[batch : batch + _BATCH]))
            .values(in_force=Rescore.regrade_id == regrade.id)
            .execution_options(synchronize_session=False)
        )
    regrade.grades_changed += len(changes)
    recompute(session, regrade.course_id, problem_id=regrade.problem_id)
    for each in changes:
        moved = f"from {written(each.before)} to {written(each.after)}"
        summary = f"Regraded {regrade.problem.title} in {each.assignment}: {moved}."
        log(summary, member_id=each.member_id)


def check_ready(regrade: Regrade) -> None:
    if regrade.stage is not Stage.READY:
        raise Conflict(f"This regrade is {regrade.stage}. That needs one that is ready.")


def hold(session: Session, regrade: Regrade) -> None:
    """Until this transaction ends, nobody else moves it to another stage."""
    lock(session, regrade)
    session.refresh(regrade)
