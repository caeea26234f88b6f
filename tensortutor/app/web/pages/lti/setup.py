"""What admins and instructors see inside the LMS: registration, and the picker."""

from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Annotated

from fastapi import Form, Query, Request, Response
from sqlalchemy.orm import Session

from tensortutor.app.core.errors import AppError, Invalid
from tensortutor.app.core.fields import Typed
from tensortutor.app.core.rendering import render
from tensortutor.app.core.site import Db
from tensortutor.app.courses.models import CourseRole
from tensortutor.app.integrations.lti import contexts, registration
from tensortutor.app.integrations.lti.picking import Picker
from tensortutor.app.integrations.lti.rights import enter_by_lms
from tensortutor.app.integrations.lti.schemas import ToolAddresses
from tensortutor.app.sign_in.permissions import Unchecked
from tensortutor.app.web.pages.lti.entrance import entrance_router

router = entrance_router()


@router.get("/register")
def register(
    request: Request,
    _: Unchecked,
    db: Db,
    key: str = "",
    openid_configuration: str = "",
    registration_token: Annotated[str, Query(pattern=r"^[!-~]*$")] = "",
) -> Response:
    tool = ToolAddresses.of(request)
    platform = registration.register(db, tool, key, openid_configuration, registration_token)
    db.commit()
    return render(request, "lti/registered.html", platform=platform)


def show_picker(
    request: Request, db: Session, picker: Picker, error: AppError | None = None
) -> Response:
    access = picker.access
    groups = groupby(picker.choices(db), attrgetter("group"))
    return render(
        request,
        "lti/picker.html",
        status_code=error.status if error else 200,
        error=error,
        picker=picker,
        ticket=picker.ticket(db),
        groups=[(title, list(choices)) for title, choices in groups],
        may_connect=access.is_instructor and contexts.is_untouched(db, access.course.id),
    )


@router.post("/pick")
def pick(
    request: Request,
    _: Unchecked,
    db: Db,
    ticket: Typed = "",
    exercise: Annotated[list[str] | None, Form()] = None,
    graded: Annotated[bool, Form()] = False,
    cancel: Annotated[bool, Form()] = False,
) -> Response:
    picker = Picker.resume(db, ticket)
    try:
        if not exercise and not cancel:
            raise Invalid("Pick an exercise first.")
        picked = [] if cancel else exercise or []
        answer = picker.answer(db, picked, graded, ToolAddresses.of(request).launch_url)
    except Invalid as error:
        return show_picker(request, db, picker, error)
    return_url = picker.settings.deep_link_return_url
    # By scheme alone, as the policy also holds for wherever the LMS redirects to.
    request.state.form_action = return_url.partition("/")[0]
    return render(request, "lti/picked.html", return_url=return_url, answer=answer)


@router.post("/connect")
def connect(
    request: Request, _: Unchecked, db: Db, ticket: Typed = "", code: Typed = ""
) -> Response:
    picker = Picker.resume(db, ticket)
    picker.access.require(CourseRole.INSTRUCTOR)
    try:
        context = contexts.connect(db, picker.access, code)
    except AppError as error:
        db.rollback()
        return show_picker(request, db, picker, error)
    db.commit()
    access = enter_by_lms(db, picker.access.user, context)
    return show_picker(request, db, replace(picker, access=access))
