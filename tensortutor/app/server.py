"""Assembles the web application from its features."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp

from tensortutor.app import assets, error_responses, features
from tensortutor.app.accounts.frame_sessions import FrameRelay
from tensortutor.app.accounts.permissions import check_routes
from tensortutor.app.api_reference.schema import describe
from tensortutor.app.monitoring.requests import RequestMonitor
from tensortutor.app.request_guards import RequestGuards
from tensortutor.app.security_headers import SecurityHeaders
from tensortutor.app.settings import Settings
from tensortutor.app.site import Site

if TYPE_CHECKING:
    from tensortutor.grader.service import Grader

# A route that takes files states its own `max_body_size`.
BODY_BYTES = 2 * 1024 * 1024


class _Application(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        # Outside FastAPI's own layers, which answer crashes and oversized bodies themselves.
        return SecurityHeaders(RequestGuards(super().build_middleware_stack()))

    def openapi(self) -> dict[str, Any]:
        self.openapi_schema = self.openapi_schema or describe(self)
        return self.openapi_schema


def create_app(settings: Settings | None = None, grader: "Grader | None" = None) -> FastAPI:
    """A `grader` that is passed in is already started, and stays its owner's to close."""
    app = _Application(
        lifespan=_lifespan,
        docs_url=None,
        redoc_url=None,
        max_body_size=BODY_BYTES,
    )
    app.state.site = Site(settings or Settings())
    app.state.grader = grader
    app.router.routes += _router().routes
    app.mount("/static", assets.StaticAssets())
    error_responses.install(app)
    app.add_middleware(FrameRelay)
    app.add_middleware(GZipMiddleware, minimum_size=4096, compresslevel=2)
    app.add_middleware(RequestMonitor)
    return app


@cache
def _router() -> APIRouter:
    """Slow to build and the same for every app, of which a test run makes hundreds."""
    router = APIRouter(generate_unique_id_function=lambda route: route.name)
    for module in features.modules("api"):
        # The last tag is an operation's topic in the reference; this is the default one.
        feature = module.__name__.split(".")[-2]
        router.include_router(module.router, prefix="/api/v1", tags=[feature])
    for module in features.modules("pages"):
        router.include_router(module.router, include_in_schema=False)
    check_routes(router)
    return router


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        stack.enter_context(app.state.site)
        for module in features.modules("lifespan"):
            await stack.enter_async_context(module.lifespan(app))
        yield
