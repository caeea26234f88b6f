"""A server's API, as the commands that manage a course call it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from tensortutor.app.core.errors import Invalid, Unavailable

# Longer than the server waits for the verifier and then for the mutants.
_TIMEOUT = httpx.Timeout(660, connect=15)


@contextmanager
def connected(server: str, token: str) -> Iterator[httpx.Client]:
    if not server.startswith(("http://", "https://")):
        raise Invalid(f"The server's address must begin with https:// or http://, unlike {server}.")
    if not (token := token.strip()).isascii() or not token.isprintable():
        raise Invalid("The token holds a character that no token has. Copy it again.")
    try:
        with httpx.Client(
            base_url=server, headers={"Authorization": f"Bearer {token}"}, timeout=_TIMEOUT
        ) as client:
            yield client
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable(f"{server} cannot be reached: {error}") from error


def json_of(response: httpx.Response) -> Any:
    if "json" not in response.headers.get("content-type", ""):
        moved = response.headers.get("location")
        advice = f"It points to {moved}." if moved else "Check the server's address."
        raise Invalid(
            f"{response.url} answered {response.status_code}, not as TensorTutor would. {advice}"
        )
    return response.json()


def accepted(response: httpx.Response) -> Any:
    body = json_of(response)
    if body.get("code") in ("course-file", "archived"):
        raise Invalid(body["detail"])
    if body.get("code") in ("grades-would-fall", "cannot-be-undone"):
        raise Invalid(f"{body['detail']} Add --allow-lower to apply it anyway.")
    if not response.is_success:
        raise Invalid(f"The server answered {response.status_code}: {body.get('detail')}")
    return body


def chosen_course(client: httpx.Client, course_id: int | None) -> int:
    """The one given, or else the only one that they teach now."""
    if course_id is None:
        courses = accepted(client.get("/api/v1/courses", params={"limit": 1000}))["items"]
        taught = [each for each in courses if each["role"] == "instructor" and not each["archived"]]
        if len(taught) != 1:
            choices = ", ".join(f"{each['id']} ({each['title']})" for each in taught)
            raise Invalid(
                f"Name the course with --course: {choices}." if taught else "Create a course first."
            )
        return int(taught[0]["id"])
    return course_id
