"""Lets other requests run during a long loop.

A query gives up the GIL for each value that it reads, and beside a thread that computes it waits
each time to get it back. In a gap it runs at full speed.
"""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

WORK_SECONDS, GAP_SECONDS = 0.03, 0.01


def with_gaps(items: Iterable[T]) -> Iterator[T]:
    began = time.monotonic()
    for item in items:
        if time.monotonic() - began > WORK_SECONDS:
            time.sleep(GAP_SECONDS)
            began = time.monotonic()
        yield item
