from collections.abc import Collection, Iterator
from tempfile import TemporaryFile
from typing import IO, Annotated, Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core.downloads import attachment
from tensortutor.app.core.errors import Conflict
from tensortutor.app.core.fields import Id
from tensortutor.app.core.site import Db, site_of
from tensortutor.app.grades.assignments.finding import with_problems
from tensortutor.app.grades.assignments.models import Assignment
from tensortutor.app.grades.exams import hidden_exams
from tensortutor.app.operations import personal_data
from tensortutor.app.sign_in.administration import get_user
from tensortutor.app.sign_in.permissions import AdminCaller, Caller, allow

router = APIRouter()
EXPORTS_PER_MINUTE = 5
_ZIP: dict[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {200: {"content": {"application/zip": {}}}},
}


@router.get("/me/export", tags=["Your account"], **_ZIP)
def export_my_data(caller: Annotated[Caller, allow(None)], db: Db) -> StreamingResponse:
    """A zip with the code of each submission, and every record about you as JSON."""
    hidden = hidden_exams(db, caller.user)
    # No release will come for a deleted one. It may be restored, so its results stay hidden.
    if db.scalar(with_problems().where(Assignment.id.in_(hidden)).limit(1)):
        detail = (
            "This holds exam results. Try again once staff have released them, or ask an admin."
        )
        raise Conflict(detail, code="not-released")
    site_of(db).limiter.hit(f"exports/{caller.user.id}", EXPORTS_PER_MINUTE, "exports")
    return _export(db, caller.user, hidden)


@router.get("/users/{user_id}/export", tags=["Users"], **_ZIP)
def export_user_data(user_id: Id, _: AdminCaller, db: Db) -> StreamingResponse:
    return _export(db, get_user(db, user_id))


@router.delete("/users/{user_id}", tags=["Users"], status_code=204)
def delete_user(user_id: Id, caller: AdminCaller, db: Db) -> None:
    """Deletes the account with its submissions, drafts, grades and memberships, for good."""
    personal_data.delete_user(db, get_user(db, user_id), by=caller.user)
    db.commit()


def _export(db: Session, user: User, hidden: Collection[int] = ()) -> StreamingResponse:
    # Written out first, so that a slow download holds no database connection.
    file = TemporaryFile()  # noqa: SIM115 (closed by _chunks)
    personal_data.export_user(db, user, file, hidden)
    db.close()
    headers = attachment(f"tensortutor-user-{user.id}.zip")
    return StreamingResponse(_chunks(file), media_type="application/zip", headers=headers)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(2**18):
            yield chunk
