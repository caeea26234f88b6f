"""Who is calling, and whether they may. Every route names a permission in its signature.

Trusted: the database, and a browser's `Origin` and `Sec-Fetch-Site` headers.
"""

import hmac
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.dependencies.models import Dependant
from fastapi.routing import APIRoute, iter_route_contexts
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import Credential, Kind, User
from tensortutor.app.accounts.roles import Role, Scope
from tensortutor.app.core.errors import Forbidden, NotSignedIn
from tensortutor.app.core.site import SAFE_METHODS, Db, absolute_url
from tensortutor.app.sign_in import credentials, form_keys, frame_sessions
from tensortutor.app.sign_in.browser_sessions import csrf_token, session_secret

Route = TypeVar("Route", bound=Callable[..., Any])

_OPEN_DURING_EXAMS: set[object] = set()
_FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")


@dataclass(frozen=True)
class Caller:
    user: User
    credential: Credential

    @property
    def course_id(self) -> int | None:
        """The one course that the caller's token is limited to, if it is."""
        return self.credential.course_id

    def has_scope(self, scope: Scope) -> bool:
        return self.credential.scopes is None or scope in self.credential.scopes

    def check_scope(self, scope: Scope) -> None:
        if not self.has_scope(scope):
            raise Forbidden(f"This token lacks the scope {scope}.", code="missing-scope")

    def check_course(self, course_id: int | None) -> None:
        if self.course_id not in (None, course_id):
            raise Forbidden(f"This token works only within course {self.course_id}.")


@dataclass(frozen=True)
class Permission:
    """For the API, declared with `allow`. With no scope, a token must have them all."""

    scope: Scope | None = None
    role: Role = Role.STUDENT
    checks_course: bool = False

    async def __call__(self, request: Request, db: Db) -> Any:
        caller = await _identify(request, db)
        if caller is None:
            raise NotSignedIn("Sign in, or send a token as `Authorization: Bearer TOKEN`.")
        await self.check(request, caller)
        if key := request.headers.get("x-form-key"):
            form_keys.take_once(db, caller.credential, key)
        return caller

    async def check(self, request: Request, caller: Caller) -> None:
        if caller.credential.kind is Kind.SESSION and request.method not in SAFE_METHODS:
            await _check_csrf(request)
        if caller.user.exam_id and request.scope["endpoint"] not in _OPEN_DURING_EXAMS:
            raise Forbidden("This is closed while your exam runs.", code="exam-running")
        if not caller.user.role.covers(self.role):
            raise Forbidden(f"This needs an {self.role}'s account.")
        for scope in (self.scope,) if self.scope else Scope:
            caller.check_scope(scope)
        named = request.path_params.get("course_id")
        if named is not None or not self.checks_course:
            caller.check_course(caller.course_id if str(named) == str(caller.course_id) else None)


class PagePermission(Permission):
    async def __call__(self, request: Request, db: Db) -> User:
        caller: Caller = await super().__call__(request, db)
        return caller.user


class OwnerPermission(Permission):
    """For making credentials, by which narrow or borrowed access could become wide or lasting."""

    async def __call__(self, request: Request, db: Db) -> Caller:
        caller: Caller = await super().__call__(request, db)
        if caller.credential.kind is Kind.FRAME:
            raise Forbidden("This cannot be done inside your course's page.")
        if caller.credential.issuer_id:
            raise Forbidden(
                "You came here by a link from your course, which does not allow this. "
                "Ask the course's staff for a link to set a password."
            )
        return caller


def allow(scope: Scope | None, *, role: Role = Role.STUDENT, checks_course: bool = False) -> Any:
    """Use as `caller: Annotated[Caller, allow(...)]`.

    A token that is limited to a course passes only where the path's `{course_id}` is that course,
    or where the route has none and promises, by `checks_course`, to respect `caller.course_id`.
    """
    return Depends(Permission(scope, role, checks_course))


def during_exam(route: Route) -> Route:
    """Every other route is closed to someone who is sitting an exam, so a new one leaks nothing."""
    _OPEN_DURING_EXAMS.add(route)
    return route


async def anyone(request: Request, db: Db) -> User | None:
    """A visitor has no CSRF token, so a form's origin is checked instead."""
    caller = await _identify(request, db)
    if request.method not in SAFE_METHODS and _is_cross_site(request):
        raise Forbidden("This form was sent from another site.", code="csrf")
    if caller and caller.credential.kind is Kind.TOKEN:
        await Permission().check(request, caller)
    return caller.user if caller else None


async def unchecked() -> None:
    """No session is read and no CSRF check is made: the route is public, or proves its caller."""


SignedIn = Annotated[User, Depends(PagePermission())]
Instructor = Annotated[User, Depends(PagePermission(role=Role.INSTRUCTOR))]
Admin = Annotated[User, Depends(PagePermission(role=Role.ADMIN))]
AdminCaller = Annotated[Caller, allow(Scope.ADMIN, role=Role.ADMIN)]
Owner = Annotated[Caller, Depends(OwnerPermission())]
Anyone = Annotated[User | None, Depends(anyone)]
Unchecked = Annotated[None, Depends(unchecked)]


async def _identify(request: Request, db: Session) -> Caller | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        credential = await _look_up(db, token.strip(), Kind.TOKEN)
        if credential is None:
            raise NotSignedIn("This token is wrong, expired or revoked.")
    elif secret := await frame_sessions.frame_secret(request):
        credential = await run_in_threadpool(frame_sessions.resume, request, db, secret)
    elif secret := session_secret(request):
        credential = await _look_up(db, secret, Kind.SESSION)
        if credential is None:
            return None
        request.state.csrf_token = csrf_token(secret)
    else:
        return None
    request.state.user = credential.user
    request.state.credential = credential
    return Caller(credential.user, credential)


async def _look_up(db: Session, secret: str, kind: Kind) -> Credential | None:
    if db.get_bind().dialect.name == "sqlite":
        # A read never waits there, and this one takes less time than a trip to a thread.
        return credentials.find(db, secret, kind)
    return await run_in_threadpool(credentials.find, db, secret, kind)


async def _check_csrf(request: Request) -> None:
    sent = request.headers.get("x-csrf-token")
    if sent is None and request.headers.get("content-type", "").startswith(_FORM_TYPES):
        sent = str((await request.form()).get("csrf_token"))
    if not hmac.compare_digest((sent or "").encode(), request.state.csrf_token.encode()):
        raise Forbidden("This page is from an earlier sign-in. Reload it.", code="csrf")


def _is_cross_site(request: Request) -> bool:
    if fetched_from := request.headers.get("sec-fetch-site"):
        return fetched_from not in ("same-origin", "none")
    own = (None, absolute_url(request, ""), str(request.base_url).rstrip("/"))
    return request.headers.get("origin") not in own


def permissions_of(dependant: Dependant) -> Iterator[Any]:
    for child in dependant.dependencies:
        if isinstance(child.call, Permission) or child.call in (anyone, unchecked):
            yield child.call
        yield from permissions_of(child)


def check_routes(router: APIRouter) -> None:
    for route in iter_route_contexts(router.routes):
        if isinstance(route.original_route, APIRoute) and not any(permissions_of(route.dependant)):
            raise TypeError(f"The route {route.path} declares no permission.")
