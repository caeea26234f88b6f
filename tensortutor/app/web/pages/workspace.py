from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from markupsafe import Markup

from tensortutor.app.core import markdown
from tensortutor.app.core.fields import Id
from tensortutor.app.core.rendering import redirect, render
from tensortutor.app.core.site import Db
from tensortutor.app.grades.exams import current_exam
from tensortutor.app.grades.gradebook.own import due_soon
from tensortutor.app.grades.visibility import find_problem
from tensortutor.app.grades.work.access import find_submission
from tensortutor.app.grades.work.stalled import Stalled
from tensortutor.app.learning import overview
from tensortutor.app.learning.drafts import keeper_settings
from tensortutor.app.learning.hints import read_hints
from tensortutor.app.learning.lessons.library import lesson_of
from tensortutor.app.learning.progress import has_solved
from tensortutor.app.problems import pictures
from tensortutor.app.problems.parts import may_have_parts
from tensortutor.app.problems.tracks import track_title
from tensortutor.app.sign_in.permissions import SignedIn, during_exam
from tensortutor.app.submissions import answers
from tensortutor.app.submissions.weights import files_of
from tensortutor.app.web.pages.notices import problem_notices
from tensortutor.app.web.reports.rendering import render_report
from tensortutor.app.web.results import result_for
from tensortutor.grader.protocol.bundle import ANSWER_SUFFIX
from tensortutor.grader.protocol.data import Files
from tensortutor.grader.protocol.layout import picture_type

router = APIRouter()


@router.get("/")
@during_exam
def home(
    request: Request, db: Db, user: SignedIn, filters: Annotated[overview.Filters, Query()]
) -> Response:
    if exam := current_exam(db, user):
        return redirect(request, exam[0].path)
    tracks = overview.tracks_for(db, user)
    entries = overview.entries_in(tracks)
    return render(
        request,
        "workspace/home.html",
        filters=filters,
        tracks=tracks,
        found=filters.narrow(tracks),
        topics=sorted({(name, name) for entry in entries for name in entry.problem.topics}),
        up_next=overview.up_next(entries),
        due=due_soon(db, user),
        stalled=Stalled(db, user).count(),
    )


@router.get("/problems/{slug}")
@during_exam
def problem_page(
    request: Request, db: Db, user: SignedIn, slug: str, assignment: Id | None = None
) -> Response:
    problem = find_problem(db, user, slug)
    if problem.kind == "worksheet":
        return redirect(request, f"/worksheets/{slug}", assignment=assignment)
    package = problem.version.package
    return render(
        request,
        "workspace/problem.html",
        problem=problem,
        statement=pictures.as_html(package, package.statement),
        provided=package.group("provided"),
        starter=package.starter,
        answers=package.about.answers,
        may_have_parts=may_have_parts(package),
        has_solution="solution.py" in package.files,
        track=track_title(problem.track),
        lesson=None if user.exam_id else lesson_of(problem),
        neighbours=overview.neighbours(db, user, problem),
        solved=has_solved(db, user, problem),
        hints=read_hints(db, user, problem),
        keeper=keeper_settings(db, user, problem),
        **problem_notices(db, user, problem, assignment),
    )


@router.get("/submissions/{submission_id}")
@during_exam
def submission_page(
    request: Request, db: Db, user: SignedIn, submission_id: Id, first: bool = False
) -> Response:
    submission = find_submission(db, user, submission_id)
    result = result_for(db, user, submission)
    report = (result_for(db, user, submission, first=True) if first else result).report
    return render(
        request,
        "workspace/submission.html",
        submission=submission,
        result=result,
        first=first,
        may_have_lines=report and report.verdict == "failed" and submission.problem.kind == "code",
        files=_as_shown(files_of(db, submission.code)),
        report=render_report(report, submission.problem.kind) if report else None,
    )


def _as_shown(files: Files) -> dict[str, Markup | None]:
    """Pictures show in their answers, and weights have nothing to show."""
    shown: dict[str, Markup | None] = {}
    own_pictures = {name: file for name, file in files.items() if picture_type(name)}
    for name in (name for name in files if name not in own_pictures):
        if name.endswith(ANSWER_SUFFIX):
            answer = answers.as_html(files[name].read().decode(), own_pictures)
            shown[name] = Markup('<div class="prose">{}</div>').format(answer)
        else:
            code = files[name].read().decode() if name.endswith(".py") else None
            shown[name] = None if code is None else markdown.highlight(code, by_line=True)
    return shown
