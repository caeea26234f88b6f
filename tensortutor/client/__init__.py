"""TensorTutor in a notebook: connect(url), then check("conv2d"), hint("conv2d") and status().

A server hands this folder out as the package `tensortutor_client`. So it imports only itself,
relatively, and the standard library, and runs on Python 3.10.
"""

from .calls import check, connect, forget, hint, status

__all__ = ["check", "connect", "forget", "hint", "status"]
