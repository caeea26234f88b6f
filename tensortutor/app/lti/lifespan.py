from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from tensortutor.app.lti.keys import ensure_key

# Before the outbox, which signs with the key.
ORDER = -1


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    with app.state.site.sessions.begin() as session:
        ensure_key(session)
    yield
