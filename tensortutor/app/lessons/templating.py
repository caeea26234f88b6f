from jinja2 import Environment

from tensortutor.app import markdown


def install(environment: Environment) -> None:
    environment.filters["markdown"] = markdown.render
