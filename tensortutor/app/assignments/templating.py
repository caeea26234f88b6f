"""Lets the slots on the home and problem pages ask about the reader's assignments."""

from jinja2 import Environment
from sqlalchemy.orm import object_session

from tensortutor.app.accounts.models import User
from tensortutor.app.assignments import standing
from tensortutor.app.assignments.standing import Standing


def _due_soon(user: User) -> list[Standing]:
    session = object_session(user)
    return standing.due_soon(session, user) if session else []


def _holding(user: User, slug: str) -> list[Standing]:
    session = object_session(user)
    return standing.own_standings(session, user, slug=slug) if session else []


def install(environment: Environment) -> None:
    environment.globals.update(assignments_due=_due_soon, assignments_holding=_holding)
