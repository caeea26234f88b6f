from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import select

from tensortutor.app.actions.workbook import Workbook
from tensortutor.app.core.errors import NotFound
from tensortutor.app.core.fields import Id
from tensortutor.app.core.rendering import render
from tensortutor.app.core.site import Db
from tensortutor.app.grades.exams import is_shown
from tensortutor.app.grades.gradebook.own import own_grades_on
from tensortutor.app.grades.intake import Origin
from tensortutor.app.grades.visibility import find_problem
from tensortutor.app.grades.work.models import RegradeResult
from tensortutor.app.grades.work.results import SCORE, in_force_for
from tensortutor.app.learning.drafts import keeper_settings
from tensortutor.app.learning.hints import read_hints
from tensortutor.app.learning.lessons.library import lesson_of
from tensortutor.app.learning.overview import neighbours
from tensortutor.app.learning.progress import has_solved
from tensortutor.app.learning.worksheets import variants
from tensortutor.app.learning.worksheets.models import Variant
from tensortutor.app.learning.worksheets.schemas import VariantDetail
from tensortutor.app.problems import pictures
from tensortutor.app.sign_in.permissions import SignedIn, during_exam
from tensortutor.app.submissions.models import Submission
from tensortutor.app.web.dependencies import Queue
from tensortutor.app.web.pages.notices import origin_of, problem_notices

router = APIRouter()

LISTED = 20


@router.get("/worksheets/{slug}")
@during_exam
async def worksheet_page(
    request: Request,
    db: Db,
    queue: Queue,
    user: SignedIn,
    slug: str,
    variant: Id | None = None,
    assignment: Id | None = None,
) -> Response:
    def find_origin() -> Origin:
        if not (assignment or user.exam_id):
            return Origin()
        return origin_of(user, own_grades_on(db, user, find_problem(db, user, slug)), assignment)

    workbook = Workbook(db, queue, user, await run_in_threadpool(find_origin))
    shown = await (workbook.find(variant) if variant else workbook.open(slug))
    if shown.problem.slug != slug:
        raise NotFound("These numbers belong to another worksheet.")
    return await run_in_threadpool(_page, request, workbook, shown, await workbook.describe(shown))


def _page(request: Request, book: Workbook, shown: Variant, detail: VariantDetail) -> Response:
    whose = book.db, book.user, shown.problem
    recent = variants.variants_of(*whose).order_by(Variant.id.desc())
    submissions = (
        select(Submission.id, SCORE.label("score"))
        .select_from(Submission)
        .outerjoin(RegradeResult, in_force_for(book.user))
        .where(Submission.user_id == book.user.id, Submission.problem_id == shown.problem_id)
        .where(is_shown(book.db, book.user))
        .order_by(Submission.received_at.desc())
    )
    package = shown.problem.version.package
    return render(
        request,
        "worksheets/worksheet.html",
        problem=shown.problem,
        statement=pictures.as_html(package, package.statement),
        lesson=None if book.user.exam_id else lesson_of(shown.problem),
        variant=detail,
        recent=book.db.scalars(recent.limit(LISTED)).all(),
        submissions=book.db.execute(submissions.limit(LISTED)).all(),
        following=neighbours(*whose)[1],
        solved=has_solved(*whose),
        hints=read_hints(*whose),
        keeper=keeper_settings(*whose),
        **problem_notices(*whose, book.origin.assignment_id),
    )
