from jinja2 import Environment

from tensortutor.app.courses.times import shown
from tensortutor.app.gradebook.points import written


def install(environment: Environment) -> None:
    environment.filters.update(course_time=shown, points=written)
