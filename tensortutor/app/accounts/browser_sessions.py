"""How a browser carries its session. This is the only place that knows."""

import hashlib
import hmac
from datetime import timedelta

from fastapi import Request, Response
from sqlalchemy.orm import Session

from tensortutor.app.accounts import credentials
from tensortutor.app.accounts.models import Kind, User
from tensortutor.app.database import now
from tensortutor.app.site import absolute_url

COOKIE = "tensortutor_session"
LIFETIME = timedelta(days=30)


def session_secret(request: Request) -> str | None:
    return request.cookies.get(COOKIE)


def csrf_token(secret: str) -> str:
    """Only someone who holds the session can compute this, and it does not give it away."""
    return hmac.new(secret.encode(), b"csrf", hashlib.sha256).hexdigest()


def sign_in(request: Request, response: Response, session: Session, user: User) -> None:
    """Start a session in this browser. The caller commits."""
    _, secret = credentials.issue(session, user, Kind.SESSION, expires_at=now() + LIFETIME)
    response.set_cookie(
        COOKIE,
        secret,
        max_age=int(LIFETIME.total_seconds()),
        httponly=True,
        secure=absolute_url(request, "").startswith("https:"),
    )
