"""An instructor's words about a group are shown as the diagnosis of its submissions."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import msgspec
from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core import markdown
from tensortutor.app.courses.access import course_ids
from tensortutor.app.courses.groups import Cohort
from tensortutor.app.courses.models import IS_COUNTED_STUDENT, Member
from tensortutor.app.grades.exams import is_shown
from tensortutor.app.grades.work.results import Result, result_seen_by
from tensortutor.app.insight.groups import unexamined
from tensortutor.app.insight.models import EXPLANATION, Examination, FailureGroup
from tensortutor.app.insight.schemas import OwnExplanation
from tensortutor.app.problems.models import Problem
from tensortutor.app.submissions.models import Submission
from tensortutor.grader.protocol.report import Diagnosis

_EXPLAINING = select(Member.course_id).where(
    Member.user_id == bindparam("user_id"),
    IS_COUNTED_STUDENT,
    exists().where(
        FailureGroup.problem_id == bindparam("problem_id"),
        FailureGroup.course_id == Member.course_id,
        FailureGroup.explanation.is_not(None),
    ),
)


def explain(group: FailureGroup, text: str | None, by: User) -> None:
    """None takes the explanation back."""
    group.explanation, group.explained_by_id = text, by.id


def copy_explanations(session: Session, source_id: int, copy_id: int) -> None:
    """To another course, with the evidence that recognises each mistake and nobody's work."""
    explained = select(FailureGroup).where(
        FailureGroup.course_id == source_id, FailureGroup.explanation.is_not(None)
    )
    kept = ("problem_id", "cases_digest", "evidence", "explanation", "explained_by_id")
    for group in session.scalars(explained.order_by(FailureGroup.id)).all():
        same = {name: getattr(group, name) for name in kept}
        session.add(
            FailureGroup(course_id=copy_id, original_id=group.original_id or group.id, **same)
        )


def explanations_for(
    session: Session, reader: User, submission_ids: Collection[int]
) -> dict[int, Diagnosis]:
    """Where two of the reader's courses have explained a submission, the older group's shows."""
    rows = session.execute(
        select(Examination.submission_id, FailureGroup.id, FailureGroup.explanation)
        .join(FailureGroup, FailureGroup.id == Examination.group_id)
        .where(Examination.submission_id.in_(submission_ids), FailureGroup.explanation.is_not(None))
        .where(Examination.course_id.in_(course_ids(reader)))
        .order_by(FailureGroup.id.desc())
    )
    return {of: Diagnosis(f"{EXPLANATION}{group}", text or "") for of, group, text in rows}


def with_explanation(result: Result, diagnosis: Diagnosis | None) -> Result:
    if diagnosis is None or result.verdict != "failed" or result.diagnosis_id:
        return result
    report = result.report and msgspec.structs.replace(result.report, diagnosis=diagnosis)
    text = msgspec.json.encode(report).decode() if report else None
    return replace(result, diagnosis_id=diagnosis.id, report_json=text)


def explaining_courses(session: Session, user: User, problem: Problem) -> Sequence[int]:
    """The user's courses in which a mistake on this problem has been explained."""
    return session.scalars(_EXPLAINING, {"user_id": user.id, "problem_id": problem.id}).all()


def own_explanation(session: Session, user: User, problem: Problem) -> OwnExplanation:
    """About the user's latest submission. A match is found a moment after its grade."""
    own = select(Submission).filter_by(user_id=user.id, problem_id=problem.id)
    own = own.where(is_shown(session, user))
    latest = session.scalar(own.order_by(Submission.received_at.desc()).limit(1))
    if latest is None:
        return OwnExplanation(
            submission_id=None, explanation=None, explanation_html=None, pending=False
        )
    # Asked first, so that "not pending" never comes with an outdated answer.
    pending = any(
        session.scalar(unexamined(Cohort(course_id)).where(Submission.id == latest.id))
        for course_id in explaining_courses(session, user, problem)
    )
    result = result_seen_by(session, user, latest)
    found = explanations_for(session, user, [latest.id]).get(latest.id)
    text = found.message if found and with_explanation(result, found) != result else None
    return OwnExplanation(
        submission_id=latest.id,
        explanation=text,
        explanation_html=str(markdown.render(text)) if text else None,
        pending=pending,
    )
