"""A file that is sent as the whole body of a request."""

from typing import Annotated

from fastapi import Depends, Request

FILE_BYTES = 10 * 2**20


async def _body(request: Request) -> bytes:
    return await request.body()


Upload = Annotated[bytes, Depends(_body)]
