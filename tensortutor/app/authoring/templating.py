"""What the slots in other features' pages ask about authoring."""

from jinja2 import Environment
from sqlalchemy.orm import object_session

from tensortutor.app.accounts.models import User
from tensortutor.app.accounts.roles import Role
from tensortutor.app.catalog.access import holds, may_edit, may_read_files
from tensortutor.app.catalog.models import Problem


def authoring_action(user: User, problem: Problem) -> str:
    """Either edit, copy or nothing. A student's page asks the database nothing."""
    session = object_session(problem)
    if session is None or not user.role.covers(Role.INSTRUCTOR):
        return ""
    if holds(session, problem, may_edit(user)):
        return "edit"
    return "copy" if holds(session, problem, may_read_files(user)) else ""


def install(environment: Environment) -> None:
    environment.globals["authoring_action"] = authoring_action
