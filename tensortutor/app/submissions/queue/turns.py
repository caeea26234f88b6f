"""Which of a machine's slow jobs run now. The others are paused, and lose nothing.

Slow jobs get the cores that fast jobs leave, and always one. The job that has run least goes first,
and time that led to a result counts for less, so plain loops are not held up by endless ones.
Priorities cannot do this: a process may lower its own but not raise it again.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SLICE_SECONDS = 0.1
# In one slice of so many the oldest job runs, so that no stream of newer ones can starve it.
OLDEST_EVERY = 4
# Not nothing, or a job with thousands of results would stay ahead of every newer one.
SHARE_BEFORE_A_RESULT = 1 / 4
# A job that has not asked for this long may be waiting for a lock that a paused job holds.
BLOCKED_AFTER_SECONDS = 1.0


class Turns:
    def __init__(
        self, cores: int, most_slow: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.cores, self.most_slow, self.clock = cores, most_slow, clock
        self.changed = threading.Condition()
        self._jobs: list[Turn] = []  # Oldest first.

    @contextmanager
    def join(self, live: bool) -> Iterator["Turn"]:
        turn = Turn(self, live)
        with self.changed:
            self._jobs.append(turn)
        try:
            yield turn
        finally:
            with self.changed:
                self._jobs.remove(turn)
                if not all(each.is_running for each in self._jobs):
                    self.changed.notify_all()

    def admit_as_slow(self, turn: "Turn") -> bool:
        """A worker is sent jobs by several web processes, so it keeps its own count."""
        with self.changed:
            turn.is_slow = sum(each.is_slow for each in self._jobs) < self.most_slow
            return turn.is_slow

    def chosen(self) -> list["Turn"]:
        now = self.clock()
        fast = sum(not each.is_slow for each in self._jobs)
        slow = [each for each in self._jobs if each.is_slow and not each.is_blocked(now)]
        oldest = slow[:1] if now // SLICE_SECONDS % OLDEST_EVERY == 0 else []
        slow.sort(key=lambda each: (each not in oldest, not each.live, each.slices_run(now)))
        return slow[: max(1, self.cores - fast)]


class Turn:
    """One job's side, used by its thread alone."""

    def __init__(self, turns: Turns, live: bool) -> None:
        self._turns, self.live, self.is_slow = turns, live, False
        self._ran = self._ran_until_result = 0.0
        self._since: float | None = turns.clock()
        self._asked = turns.clock()

    @property
    def is_running(self) -> bool:
        return self._since is not None

    def is_blocked(self, now: float) -> bool:
        return self.is_running and now - self._asked > BLOCKED_AFTER_SECONDS

    def slices_run(self, now: float) -> float:
        forgiven = self._ran_until_result * (1 - SHARE_BEFORE_A_RESULT)
        return (self._seconds_run(now) - forgiven) // SLICE_SECONDS

    def note_result(self) -> None:
        self._ran_until_result = self._seconds_run(self._turns.clock())

    def is_over(self) -> bool:
        if not self.is_slow:
            return False
        with self._turns.changed:
            self._asked = self._turns.clock()
            return self not in self._turns.chosen()

    def await_next(self) -> None:
        turns = self._turns
        with turns.changed:
            self._ran, self._since = self._seconds_run(turns.clock()), None
            turns.changed.notify_all()
            while self not in turns.chosen():
                turns.changed.wait(SLICE_SECONDS)
            self._since = self._asked = turns.clock()

    def _seconds_run(self, now: float) -> float:
        return self._ran + (0 if self._since is None else now - self._since)
