"""Login and launch, in a window or in a frame."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from sqlalchemy.orm import Session

from tensortutor.app.actions import launching
from tensortutor.app.core.errors import Forbidden
from tensortutor.app.core.fields import Typed, parse
from tensortutor.app.core.rendering import local_path, page_url, redirect, render
from tensortutor.app.core.site import Db, absolute_url
from tensortutor.app.courses.access import Access
from tensortutor.app.integrations.lti import keys, login, overview
from tensortutor.app.integrations.lti.models import Platform
from tensortutor.app.integrations.lti.picking import Picker
from tensortutor.app.integrations.lti.schemas import ToolAddresses
from tensortutor.app.sign_in import browser_sessions, frame_sessions
from tensortutor.app.sign_in.permissions import Unchecked
from tensortutor.app.web.pages.lti.entrance import entrance_router
from tensortutor.app.web.pages.lti.setup import show_picker

router = entrance_router()


@router.get("/jwks")
def public_keys(db: Db, _: Unchecked) -> Response:
    return JSONResponse({"keys": [key.public_jwk for key in keys.published(db)]})


async def _login_request(request: Request) -> login.LoginRequest:
    given: dict[str, Any] = {**request.query_params, **await request.form()}
    return parse(login.LoginRequest, **given)


@router.api_route("/login", methods=["GET", "POST"])
def begin_login(
    request: Request,
    _: Unchecked,
    asked: Annotated[login.LoginRequest, Depends(_login_request)],
    db: Db,
) -> Response:
    launch_url = ToolAddresses.of(request).launch_url
    begun, is_framed = login.begin(db, asked, launch_url), frame_sessions.is_framed(request)
    response: Response = RedirectResponse(begun.next_url, 303)
    if is_framed:
        # Moodle's hint works once, so a frame that can keep no proof must not use it up.
        in_window = page_url(request, "/lti/login", **asked.model_dump())
        storage = asked.lti_storage_target
        response = render(
            request, "lti/login.html", login=begun, storage=storage, in_window=in_window
        )
    _set_proof(request, response, begun.proof_name, begun.proof)
    return response


@router.post("/launch")
def launch(
    request: Request,
    _: Unchecked,
    db: Db,
    state: Typed = "",
    id_token: Typed = "",
    proof: Typed = "",
    error: Typed = "",
    error_description: Typed = "",
) -> Response:
    content = login.STATE.read(db, state)
    if error:
        reason = (error_description or error)[:300]
        raise Forbidden(f"The LMS did not sign you in: {reason}. {login.AGAIN}", code="lms-refused")
    platform, name = login.platform_of(db, content["platform"]), login.proof_name(content["jti"])
    # Another site could post its own proof, and so put this browser in its own account.
    is_from_us = _is_from_our_page(request)
    held = request.cookies.get(name) or (proof if is_from_us else "")
    if not held and content["storage"] and not is_from_us:
        sent = {"state": state, "id_token": id_token}
        return _fetch_proof(request, platform, content["storage"], name, sent)
    if login.nonce_of(held) != content["jti"]:
        raise Forbidden(
            f"This launch began in another browser, or this one keeps no cookies. {login.AGAIN}",
            code="bad-browser",
        )
    launched = login.verify(db, platform, content, id_token)
    arrived = launching.arrive(db, platform, launched)
    if launched.picker:
        picker = Picker(arrived.access, launched.deployment_id, launched.picker)
        response = show_picker(request, db, picker)
    else:
        path = launching.open_link(db, arrived, launched)
        if launching.should_link(db, arrived, launched):
            path = page_url(request, "/campus/listed", next=path)
        # A session would reach the whole account.
        if arrived.access.is_limited_to_course:
            account, address = arrived.access.user, page_url(request, "/sign-in", next=path)
            response = render(request, "lti/sign-in.html", account=account, address=address)
        else:
            response = _enter(request, db, arrived.access, path)
    db.commit()
    _set_proof(request, response, name, "")
    return response


@router.post("/window")
def open_window(
    request: Request, _: Unchecked, db: Db, csrf_token: Typed = "", path: Typed = "/"
) -> Response:
    """The same frame session, with a whole window to itself."""
    if not _is_from_our_page(request):
        raise Forbidden("This form was sent from another site.", code="csrf")
    frame_sessions.resume(request, db, csrf_token)
    return render(request, "lti/shell.html", path=local_path(path), failures=0)


def _is_from_our_page(request: Request) -> bool:
    return request.headers.get("origin") == absolute_url(request, "")


def _set_proof(request: Request, response: Response, name: str, proof: str) -> None:
    """By hand, as Python's cookies know `Partitioned` only from 3.14. Our script reads it."""
    seconds = int(login.STATE.lifetime.total_seconds()) if proof else 0
    cookie = f"{name}={proof}; Path=/lti; Max-Age={seconds}"
    if frame_sessions.is_framed(request):
        cookie += "; Secure; SameSite=None; Partitioned"
    elif absolute_url(request, "").startswith("https:"):
        cookie += "; Secure; SameSite=None"
    response.headers.append("Set-Cookie", cookie)


def _fetch_proof(
    request: Request, platform: Platform, storage: str, name: str, sent: dict[str, str]
) -> Response:
    kept: dict[str, Any] = {"storage": storage, "lms_url": platform.authorization_url, "name": name}
    return render(request, "lti/proof.html", sent=sent, **kept)


def _enter(request: Request, db: Session, access: Access, path: str) -> Response:
    if not frame_sessions.is_framed(request):
        response = redirect(request, path)
        browser_sessions.sign_in(request, response, db, access.user, brief=True)
        return response
    failures = overview.count_failures(db, access.course.id) if access.is_staff else 0
    secret = frame_sessions.start(db, access.user)
    shown: dict[str, Any] = {"path": path, "failures": failures, "course_path": access.path}
    return render(request, "lti/shell.html", csrf_token=secret, **shown)
