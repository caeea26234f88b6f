from jinja2 import Environment
from sqlalchemy.orm import object_session

from tensortutor.app.accounts.models import User
from tensortutor.app.submissions.stalled import Stalled


def _count_stalled(user: User | None) -> int:
    session = object_session(user) if user else None
    return Stalled(session, user).count() if session and user else 0


def install(environment: Environment) -> None:
    environment.globals["count_stalled"] = _count_stalled
