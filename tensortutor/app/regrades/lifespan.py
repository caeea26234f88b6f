from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from tensortutor.app.background import running
from tensortutor.app.queue.dependencies import scheduler_of
from tensortutor.app.regrades.runner import RegradeRunner


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    runner = app.state.regrades = RegradeRunner(app.state.site.sessions, scheduler_of(app))
    async with running(runner):
        yield
