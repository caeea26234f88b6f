"""A student's drafts at the start of an exam, and at its end."""

import logging
from datetime import datetime

from pydantic import TypeAdapter
from pydantic_core import from_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core.database import lock
from tensortutor.app.core.errors import AppError
from tensortutor.app.core.fields import Id
from tensortutor.app.courses.models import Member
from tensortutor.app.grades.assignments.models import Assignment, Sitting
from tensortutor.app.grades.intake import Origin, take_in
from tensortutor.app.learning import drafts
from tensortutor.app.learning.models import Draft
from tensortutor.app.learning.worksheets import checks, variants
from tensortutor.app.learning.worksheets.schemas import Answers
from tensortutor.app.problems.models import Problem
from tensortutor.app.submissions.models import Submission
from tensortutor.app.submissions.weights import keep_draft
from tensortutor.grader.worksheets.answers import readable_answers

log = logging.getLogger(__name__)

_ID = TypeAdapter(Id)


def start_afresh(session: Session, user: User, assignment: Assignment, since: datetime) -> None:
    """Code from before `since` is set aside, and is back in the history after the exam.

    The user is locked.
    """
    problems = {assigned.problem_id: assigned.problem for assigned in assignment.problems}
    theirs = select(Draft).where(Draft.user_id == user.id, Draft.problem_id.in_(problems))
    earlier = {draft.problem_id: draft for draft in session.scalars(theirs)}
    for problem in problems.values():
        starter, draft = problem.version.package.starter, earlier.get(problem.id)
        if draft is None:
            session.add(drafts.first_draft(user, problem, starter))
        elif draft.saved_at <= since and draft.code != starter:
            drafts.back_up(session, user, problem, draft.code).saved_at = since
            drafts.save_draft(session, user, problem, starter, draft.revision)


def start_added_afresh(session: Session, assignment: Assignment) -> None:
    """For those who are sitting it, after it has gained a problem."""
    sitting = select(User, Sitting.started_at).join_from(Sitting, Member).join(Member.user)
    sitting = sitting.where(Sitting.assignment_id == assignment.id, User.exam_id == assignment.id)
    for user, started_at in session.execute(sitting.order_by(User.id)).all():
        lock(session, user)
        start_afresh(session, user, assignment, started_at)


def submit_draft(
    session: Session, user: User, problem: Problem, origin: Origin, at: datetime
) -> Submission | None:
    """None if it holds nothing new, or no attempt is left. The best submission still counts."""
    draft = session.get(Draft, (user.id, problem.id))
    if draft is None or draft.code == problem.version.package.starter:
        return None
    try:
        if problem.kind == "worksheet":
            return _submit_answers(session, user, problem, draft.code, origin, at)
        sent = select(Submission.code).filter_by(user_id=user.id, problem_id=problem.id)
        sent = sent.filter_by(assignment_id=origin.assignment_id).order_by(Submission.id.desc())
        if session.scalar(sent.limit(1)) == draft.code:
            return None
        code = keep_draft(session, user, draft.code)
        return take_in(session, user, problem, code, origin, received_at=at)
    except AppError as refusal:
        log.info("A draft was not submitted", extra={"user": user.id, "reason": refusal.code})
        return None


def _submit_answers(
    session: Session, user: User, problem: Problem, text: str, origin: Origin, at: datetime
) -> Submission | None:
    """The draft's first line is the id of the variant last typed in, and then its answers."""
    number, _, typed = text.partition("\n")[0].partition(" ")
    try:
        variant_id, answers = _ID.validate_python(number), Answers(answers=from_json(typed)).answers
    except ValueError:
        return None
    # Not `find_variant`: their time is over, so the worksheet is no longer open to them.
    variant = session.scalar(variants.variants_of(session, user, problem).filter_by(id=variant_id))
    if variant is None:
        return None
    answers = readable_answers(variant.sheet.questions, answers)
    return checks.submit(session, user, variant, answers, origin, at, unasked=True)
