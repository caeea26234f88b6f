"""Pages: Jinja templates, and redirects that carry a notice."""

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tensortutor.app import features

TEMPLATES = Path(__file__).parents[1] / "templates"
_NOTICE_COOKIE = "tensortutor_notice"


@cache
def environment() -> Environment:
    """Features add globals and filters from `install(environment)` in their `templating.py`."""
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    for module in features.modules("templating"):
        module.install(jinja)
    return jinja


def render(
    request: Request, template: str, /, *, status_code: int = 200, **context: Any
) -> HTMLResponse:
    """Every template also gets `request`, `user` (or None), `csrf_token` and `notice`."""
    notice = unquote(request.cookies.get(_NOTICE_COOKIE, ""))
    shared = {
        "request": request,
        "user": getattr(request.state, "user", None),
        "csrf_token": getattr(request.state, "csrf_token", ""),
        "notice": notice,
    }
    response = HTMLResponse(environment().get_template(template).render(shared | context))
    response.status_code = status_code
    if notice:
        response.delete_cookie(_NOTICE_COOKIE)
    return response


def redirect(path: str, notice: str = "") -> RedirectResponse:
    """Go to another page after a form, showing `notice` there once."""
    response = RedirectResponse(path, 303)
    if notice:
        response.set_cookie(_NOTICE_COOKIE, quote(notice[:300]), max_age=60, httponly=True)
    return response
