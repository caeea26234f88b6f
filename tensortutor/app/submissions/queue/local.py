"""Runs jobs on this machine's grader: inside the web process by default, and inside each worker."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tensortutor.app.submissions.queue.runner import PROCESS_ID, JobRun, Undelivered
from tensortutor.app.submissions.queue.turns import Turn, Turns
from tensortutor.grader.protocol.errors import GraderFault, JailUnavailable, SlowLaneFull
from tensortutor.grader.supervisor.process import TURN
from tensortutor.grader.supervisor.service import Grader

log = logging.getLogger(__name__)

# The pause between tries to start the grader doubles, from the first of these to the second.
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.5, 60.0


class LocalRunner:
    def __init__(self, slots: int, slow_slots: int, grader: Grader | None = None) -> None:
        """A `grader` that is passed in has been started, and is left running."""
        self.slow_slots = slow_slots
        self.obstacle: str | None = None
        self._slots = slots
        self._grader = grader or Grader()
        self._owns_grader = grader is None
        self._jail_holds = grader is not None
        self._turns = Turns(slots, slow_slots)
        self._threads = ThreadPoolExecutor(slots + slow_slots, thread_name_prefix="job")
        self._closing = threading.Event()
        self._needs_start = threading.Event()
        self._keeper = threading.Thread(target=self._keep_grader, daemon=True)
        self._on_change: Callable[[], None] = lambda: None

    @property
    def slots(self) -> int:
        return self._slots if self._jail_holds else 0

    def peers(self) -> frozenset[str]:
        return frozenset([PROCESS_ID])

    def start(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        if not self._jail_holds:
            self._needs_start.set()
        self._keeper.start()

    def release(self, release: JobRun) -> None:
        self._threads.submit(self._run, release)

    def close(self) -> None:
        self._closing.set()
        self._needs_start.set()
        self._keeper.join()
        if self._owns_grader:
            self._grader.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _keep_grader(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while self._needs_start.wait() and not self._closing.is_set():
            try:
                self._grader.start()
            except GraderFault as fault:
                self._refuse_to_grade(fault)
                self._closing.wait(pause)
                pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
            else:
                self._needs_start.clear()
                self._jail_holds, self.obstacle, pause = True, None, FIRST_PAUSE_SECONDS
                self._on_change()
                if self._closing.is_set():
                    return

    def _refuse_to_grade(self, fault: GraderFault) -> None:
        if self.obstacle != str(fault):
            log.error("Refusing to grade. Run `tensortutor doctor`. %s", fault)
        self._jail_holds, self.obstacle = False, str(fault)
        self._needs_start.set()
        self._on_change()

    def _run(self, release: JobRun) -> None:
        try:
            with self._turns.join(release.live) as turn:
                result = self._run_in_lanes(release, turn)
        except JailUnavailable as fault:
            self._refuse_to_grade(fault)
            release.fail(Undelivered())
        except (GraderFault, SlowLaneFull) as error:
            release.fail(error)
        except Exception as error:
            log.exception("A job raised an unexpected error")
            release.fail(GraderFault(f"{type(error).__name__}: {error}"))
        else:
            release.succeed(result)

    def _run_in_lanes(self, release: JobRun, turn: Turn) -> object:
        def on_slow() -> bool:
            if not turn.is_slow and release.may_go_slow and self._turns.admit_as_slow(turn):
                release.went_slow()
            return turn.is_slow

        before = TURN.set(turn)
        try:
            if release.job.slow and not on_slow():
                raise SlowLaneFull
            return release.job.run(self._grader, on_slow)
        finally:
            TURN.reset(before)
