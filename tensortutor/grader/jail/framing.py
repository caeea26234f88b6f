"""A frame is a four-byte length and then that much MessagePack."""

import msgspec

HEADER_BYTES = 4

_encode = msgspec.msgpack.Encoder().encode


def frame(message: object) -> bytes:
    body = _encode(message)
    return len(body).to_bytes(HEADER_BYTES) + body


def body_length(buffer: bytes | bytearray) -> int:
    return int.from_bytes(buffer[:HEADER_BYTES])
