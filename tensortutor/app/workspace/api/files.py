from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from tensortutor.app.catalog.access import find_problem
from tensortutor.app.errors import Invalid
from tensortutor.app.site import Db
from tensortutor.app.submissions.intake import check_code
from tensortutor.app.uploads import FILE_BODY, Upload
from tensortutor.app.workspace import notebooks
from tensortutor.app.workspace.api.callers import Reader, Writer
from tensortutor.app.workspace.api.drafts import Code
from tensortutor.grader import limits
from tensortutor.grader.errors import UnreadableFile
from tensortutor.grader.source import read_program

router = APIRouter()


@router.post("/programs", max_body_size=limits.FILE_BYTES, openapi_extra=FILE_BODY)
async def read_file(_: Writer, data: Upload) -> Code:
    """The code in a `.py` or `.ipynb` file, whose bytes are the body. Nothing is stored."""
    try:
        code = await run_in_threadpool(read_program, data)
    except UnreadableFile as error:
        raise Invalid(str(error), code="unreadable-file") from None
    if not code.strip():
        raise Invalid("This file is empty.", code="unreadable-file")
    check_code(code)
    return Code(code=code)


@router.post(
    "/problems/{slug}/notebook",
    response_class=Response,
    responses={200: {"content": {notebooks.MEDIA_TYPE: {}}}},
)
def write_notebook(db: Db, caller: Reader, slug: str, body: Code) -> Response:
    """A Jupyter notebook of the statement and this code."""
    problem = find_problem(db, caller.user, slug)
    check_code(body.code)
    return Response(
        notebooks.as_notebook(problem, body.code),
        media_type=notebooks.MEDIA_TYPE,
        headers={"Content-Disposition": f'attachment; filename="{problem.slug}.ipynb"'},
    )
