"""Sessions, tokens and one-time links: 256 random bits each, so a fast hash is enough."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, contains_eager

from tensortutor.app.accounts.models import Credential, Kind, User
from tensortutor.app.accounts.roles import Scope
from tensortutor.app.database import now

_BY_DIGEST = (
    select(Credential)
    .join(Credential.user)
    .options(contains_eager(Credential.user))
    .where(Credential.digest == bindparam("digest"), User.active)
)


def issue(
    session: Session,
    user: User,
    kind: Kind,
    *,
    expires_at: datetime | None = None,
    name: str = "",
    scopes: Iterable[Scope] | None = None,
    course_id: int | None = None,
) -> tuple[Credential, str]:
    """A new credential and its secret, which cannot be had again."""
    secret = "tt_" + secrets.token_urlsafe(32)
    credential = Credential(
        kind=kind,
        digest=_digest(secret),
        user_id=user.id,
        name=name,
        scopes=None if scopes is None else sorted(set(scopes)),
        course_id=course_id,
        expires_at=expires_at,
    )
    session.add(credential)
    session.flush()
    return credential, secret


def find(session: Session, secret: str, *kinds: Kind) -> Credential | None:
    """The live credential with this secret, and its user, in one query."""
    found = session.scalar(_BY_DIGEST, {"digest": _digest(secret)})
    if found is None or found.kind not in kinds:
        return None
    return None if found.expires_at and found.expires_at <= now() else found


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
