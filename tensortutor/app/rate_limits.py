"""Rate limits: in this process's memory, or shared through the broker when there is one."""

import logging
import time

from limits import RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import MemoryStorage, storage_from_string
from limits.strategies import MovingWindowRateLimiter

from tensortutor.app.errors import TooManyRequests

log = logging.getLogger(__name__)


class RateLimiter:
    def __init__(self, broker_url: str | None) -> None:
        self._local = self._shared = MovingWindowRateLimiter(MemoryStorage())
        if broker_url:
            storage = storage_from_string(
                broker_url, wrap_exceptions=True, socket_timeout=1, socket_connect_timeout=1
            )
            self._shared = MovingWindowRateLimiter(storage)

    def hit(self, key: str, limit: int, what: str, seconds: int = 60) -> None:
        """Count one use of `key`, or refuse it. `what` is a plural, such as "submissions"."""
        rate = RateLimitItemPerSecond(limit, seconds)
        try:
            wait = _wait(self._shared, rate, key)
        except StorageError:
            # Work must still be accepted while the broker is away.
            log.warning("The broker is not answering; this process counts rate limits alone")
            wait = _wait(self._local, rate, key)
        if wait:
            raise TooManyRequests(f"Too many {what}. Try again in {wait} s.", wait)


def _wait(limiter: MovingWindowRateLimiter, rate: RateLimitItemPerSecond, key: str) -> int:
    if limiter.hit(rate, key):
        return 0
    return max(1, int(limiter.get_window_stats(rate, key).reset_time - time.time()) + 1)
