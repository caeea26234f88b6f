"""Runs jobs on this machine's grader: inside the web process by default, and inside each worker."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tensortutor.app.queue.runner import PROCESS_ID, Release
from tensortutor.grader.errors import GraderFault, JailUnavailable, SlowLaneFull
from tensortutor.grader.service import Grader

log = logging.getLogger(__name__)

RESTART_SECONDS = 1.0
# A machine that cannot confine code seldom mends itself.
JAIL_RECHECK_SECONDS = 60.0


class LocalRunner:
    def __init__(self, slots: int, slow_slots: int, grader: Grader | None = None) -> None:
        """A `grader` that is passed in has been started, and is left running."""
        self.slow_slots = slow_slots
        self.obstacle: str | None = None
        self._slots = slots
        self._grader = grader or Grader()
        self._owns_grader = grader is None
        self._jail_holds = grader is not None
        self._lane = threading.BoundedSemaphore(slow_slots)
        self._threads = ThreadPoolExecutor(slots + slow_slots, thread_name_prefix="job")
        self._closing = threading.Event()
        self._starter: threading.Thread | None = None

    @property
    def slots(self) -> int:
        return self._slots if self._jail_holds else 0

    def peers(self) -> frozenset[str]:
        return frozenset([PROCESS_ID])

    def start(self, on_change: Callable[[], None]) -> None:
        if self._owns_grader:
            self._starter = threading.Thread(target=self._start_grader, args=[on_change])
            self._starter.start()

    def release(self, release: Release) -> None:
        self._threads.submit(self._run, release)

    def close(self) -> None:
        self._closing.set()
        if self._starter:
            self._starter.join()
            self._grader.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _start_grader(self, on_change: Callable[[], None]) -> None:
        while not self._closing.is_set():
            try:
                self._grader.start()
            except GraderFault as fault:
                self.obstacle = str(fault)
                log.error("Refusing to grade. Run `tensortutor doctor`. %s", fault)
                on_change()
                lasting = isinstance(fault, JailUnavailable)
                self._closing.wait(JAIL_RECHECK_SECONDS if lasting else RESTART_SECONDS)
            else:
                self._jail_holds, self.obstacle = True, None
                on_change()
                return

    def _run(self, release: Release) -> None:
        try:
            result = self._run_in_lanes(release)
        except (GraderFault, SlowLaneFull) as error:
            release.fail(error)
        except Exception as error:
            log.exception("A job raised an unexpected error")
            release.fail(GraderFault(f"{type(error).__name__}: {error}"))
        else:
            release.succeed(result)

    def _run_in_lanes(self, release: Release) -> object:
        in_lane = False

        def on_slow() -> bool:
            nonlocal in_lane
            if not in_lane and release.may_go_slow and self._lane.acquire(blocking=False):
                in_lane = True
                release.went_slow()
            return in_lane

        try:
            if release.job.slow and not on_slow():
                raise SlowLaneFull
            return release.job.run(self._grader, on_slow)
        finally:
            if in_lane:
                self._lane.release()
