from jinja2 import Environment
from sqlalchemy.orm import object_session

from tensortutor.app.courses.models import Course
from tensortutor.app.lti.overview import count_failures


def install(environment: Environment) -> None:
    environment.globals["lms_failures"] = _failures


def _failures(course: Course) -> int:
    session = object_session(course)
    return count_failures(session, course.id) if session else 0
