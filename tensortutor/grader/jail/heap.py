"""Arranges the zygote's memory so that a fork touches and copies as little as it can."""

import ctypes
import gc
from pathlib import Path

_MADV_COLLAPSE = 25
_HUGE_PAGE = 2 * 1024 * 1024


def freeze() -> None:
    """A collection in a fork would write to, and so copy, every page that holds an object."""
    gc.freeze()
    # It is off while torch loads, to start sooner.
    gc.enable()


def collapse_into_huge_pages() -> None:
    """Forking and exiting cost by the page. Kernels before 6.1 refuse, and are only slower."""
    madvise = ctypes.CDLL(None).madvise
    madvise.argtypes = (ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int)
    for line in Path("/proc/self/maps").read_text().splitlines():
        span, permissions, _, _, _, *name = line.split()
        if permissions == "rw-p" and name in ([], ["[heap]"]):
            start, end = (int(address, 16) for address in span.split("-"))
            for page in range(start + -start % _HUGE_PAGE, end - _HUGE_PAGE + 1, _HUGE_PAGE):
                madvise(page, _HUGE_PAGE, _MADV_COLLAPSE)
