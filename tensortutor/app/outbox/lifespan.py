from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool

from tensortutor.app.outbox.dispatcher import Dispatcher


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    dispatcher = Dispatcher(app.state.site.sessions)
    dispatcher.start()
    try:
        yield
    finally:
        await run_in_threadpool(dispatcher.close)
