"""Lists of submissions. Each is in the order of an index, so none sorts the whole table."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.permissions import Caller
from tensortutor.app.assignments.rules import counts_in_courses
from tensortutor.app.catalog.models import Problem, ProblemVersion
from tensortutor.app.courses.models import Member
from tensortutor.app.paging import Page, PageRequest, paginate
from tensortutor.app.submissions.access import readable_by
from tensortutor.app.submissions.models import Submission
from tensortutor.app.submissions.schemas import SubmissionSummary, summary


def of_user(
    session: Session, caller: Caller, user_id: int, slug: str | None, paging: PageRequest
) -> Page[SubmissionSummary]:
    query = summaries(slug).where(
        Submission.user_id == user_id, readable_by(caller.user, caller.course_id)
    )
    return paginate(
        session, query, paging, summary, Submission.received_at, Submission.id, descending=True
    )


def of_course(
    session: Session, course_id: int, slug: str | None, paging: PageRequest
) -> Page[SubmissionSummary]:
    members = select(Member.user_id).where(Member.course_id == course_id)
    query = summaries(slug).where(Submission.user_id.in_(members), counts_in_courses([course_id]))
    order = (Submission.user_id, Submission.problem_id, Submission.received_at, Submission.id)
    return paginate(session, query, paging, summary, *order)


def summaries(slug: str | None = None) -> Select[Submission, str, int]:
    """The arguments of `summary`, as rows."""
    query = select(
        Submission,
        select(Problem.slug).where(Problem.id == Submission.problem_id).scalar_subquery(),
        select(ProblemVersion.number)
        .where(ProblemVersion.id == Submission.version_id)
        .scalar_subquery(),
    )
    if slug is None:
        return query
    named = select(Problem.id).where(Problem.slug == slug).scalar_subquery()
    return query.where(Submission.problem_id == named)
