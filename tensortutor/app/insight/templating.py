from jinja2 import Environment
from sqlalchemy.orm import object_session

from tensortutor.app.accounts.models import User
from tensortutor.app.catalog.models import Problem
from tensortutor.app.insight.charts import mistake_name
from tensortutor.app.insight.explanations import explaining_courses


def has_explained_mistakes(user: User, problem: Problem) -> bool:
    session = object_session(problem)
    return bool(session and explaining_courses(session, user, problem))


def install(environment: Environment) -> None:
    environment.globals["has_explained_mistakes"] = has_explained_mistakes
    environment.filters["mistake_name"] = mistake_name
