import json

from jinja2 import Environment


def install(environment: Environment) -> None:
    environment.filters["event_type"] = lambda body: json.loads(body)["type"]
