"""Drafts. No save replaces code that its sender has not seen."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core.database import lock, now
from tensortutor.app.core.errors import Conflict
from tensortutor.app.core.settings import Settings
from tensortutor.app.learning.models import Backup, Draft
from tensortutor.app.problems.models import Problem
from tensortutor.app.submissions.intake import check_code
from tensortutor.app.submissions.models import Submission

BACKUPS_KEPT = 50


class DraftState(BaseModel):
    user_id: int = Field(examples=[7])
    code: str = Field(examples=["import torch\n"])
    revision: int = Field(description="0 until the first save.", examples=[4])
    saved_at: datetime | None


def read_draft(session: Session, user: User, problem: Problem) -> DraftState:
    """Before the first save: the latest submission, as from a notebook, or else the starter."""
    if draft := session.get(Draft, (user.id, problem.id)):
        return DraftState.model_validate(draft, from_attributes=True)
    code = problem.version.package.starter
    if problem.kind == "code":
        submitted = (
            select(Submission.code)
            .where(Submission.user_id == user.id, Submission.problem_id == problem.id)
            .order_by(Submission.received_at.desc())
        )
        code = session.scalar(submitted.limit(1)) or code
    return DraftState(user_id=user.id, code=code, revision=0, saved_at=None)


def save_draft(
    session: Session, user: User, problem: Problem, code: str, revision: int
) -> DraftState:
    """Raises Conflict, with the newer draft, unless `revision` is the current one."""
    check_code(code)
    lock(session, user)
    draft = session.get(Draft, (user.id, problem.id))
    if draft is None:
        session.add(draft := first_draft(user, problem, code))
    elif draft.code != code:
        if draft.revision != revision:
            raise Conflict(
                "This draft has been changed elsewhere since you read it.",
                code="draft-changed",
                draft=read_draft(session, user, problem),
            )
        draft.code, draft.revision, draft.saved_at = code, revision + 1, now()
    session.flush()
    return read_draft(session, user, problem)


def first_draft(user: User, problem: Problem, code: str) -> Draft:
    return Draft(user_id=user.id, problem_id=problem.id, revision=1, code=code, saved_at=now())


def backups_of(user: User, problem: Problem) -> Select[Any]:
    return select(Backup).where(Backup.user_id == user.id, Backup.problem_id == problem.id)


def back_up(session: Session, user: User, problem: Problem, code: str) -> Backup:
    """The same code is kept once, so that undoing and redoing pushes nothing else out."""
    check_code(code)
    lock(session, user)
    backup = Backup(user_id=user.id, problem_id=problem.id, code=code)
    ids = backups_of(user, problem).with_only_columns(Backup.id)
    others = ids.where(Backup.code != code).order_by(Backup.id.desc()).limit(BACKUPS_KEPT - 1)
    session.execute(delete(Backup).where(Backup.id.in_(ids.except_(others.subquery().select()))))
    session.add(backup)
    session.flush()
    return backup


def keeper_settings(session: Session, user: User, problem: Problem) -> dict[str, Any]:
    """What templates/drafts/keeper.js starts from."""
    return {
        "slug": problem.slug,
        "draft": read_draft(session, user, problem).model_dump(mode="json"),
    }


def draft_key(settings: Settings, user: User) -> str:
    """Seals what a browser keeps of this user's unsaved work."""
    return settings.key_for(f"drafts of user {user.id}").hex()
