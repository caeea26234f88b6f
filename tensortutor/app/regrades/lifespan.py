from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool

from tensortutor.app.queue.dependencies import scheduler_of
from tensortutor.app.regrades.runner import RegradeRunner


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    runner = app.state.regrades = RegradeRunner(app.state.site.sessions, scheduler_of(app))
    runner.start()
    try:
        yield
    finally:
        await run_in_threadpool(runner.close)
