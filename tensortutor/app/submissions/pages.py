from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tensortutor.app.accounts.permissions import SignedIn
from tensortutor.app.fields import Id
from tensortutor.app.paging import Paging
from tensortutor.app.rendering import redirect, render
from tensortutor.app.site import Db
from tensortutor.app.submissions.dependencies import Desk
from tensortutor.app.submissions.stalled import Stalled

router = APIRouter(prefix="/stalled-submissions")


@router.get("")
def show_stalled(request: Request, user: SignedIn, db: Db, paging: Paging) -> Response:
    stalled = Stalled(db, user)
    page = stalled.page(paging)
    return render(request, "submissions/stalled.html", page=page, total=stalled.count())


@router.post("")
def retry_stalled(
    request: Request,
    user: SignedIn,
    db: Db,
    desk: Desk,
    submission_id: Annotated[Id | None, Form()] = None,
) -> Response:
    count = Stalled(db, user).retry(desk, [submission_id] if submission_id else None)
    notice = f"Queued {count} again. Any that stall once more will come back here."
    return redirect(request, "/stalled-submissions", notice)
