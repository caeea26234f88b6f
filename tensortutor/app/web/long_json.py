"""A long answer, in pieces. Writing or compressing megabytes at once holds up every request."""

from collections.abc import Iterator

from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from pydantic_core import to_json

_ITEMS_IN_A_PIECE = 1000


def as_long_json(model: BaseModel) -> Response:
    def pieces() -> Iterator[bytes]:
        for place, (name, value) in enumerate(model):
            yield (b"," if place else b"{") + to_json(name) + b":"
            if not isinstance(value, list) or not value:
                yield to_json(value)
                continue
            for start in range(0, len(value), _ITEMS_IN_A_PIECE):
                items = to_json(value[start : start + _ITEMS_IN_A_PIECE])[1:-1]
                yield (b"," if start else b"[") + items
            yield b"]"
        yield b"}"

    return StreamingResponse(pieces(), media_type="application/json")
