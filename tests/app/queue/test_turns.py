import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest

from tensortutor.app.submissions.jobs import GradeCode
from tensortutor.app.submissions.queue.local import LocalRunner
from tensortutor.app.submissions.queue.scheduler import Scheduler
from tensortutor.app.submissions.queue.turns import SLICE_SECONDS, Turns
from tensortutor.grader.supervisor.process import TURN, Jail
from tests.support.doubling import ENDLESS, RIGHT, doubling
from tests.support.server import wait_until

PACKAGE = doubling(seconds=0.8)
SLOW = """import time
def double(n):
    start = time.process_time()
    while time.process_time() - start < 0.08:
        pass
    return 2 * n
"""


class Machine:
    def __init__(self, stack, cores):
        self.now = 1.5 * SLICE_SECONDS
        self.turns, self._stack = Turns(cores, 8, lambda: self.now), stack

    def job(self, *, live=True, slow=True):
        turn = self._stack.enter_context(self.turns.join(live))
        turn.is_slow = slow
        return turn


@pytest.fixture
def machine():
    with ExitStack() as stack:
        yield Machine(stack, cores=2)


def test_slow_jobs_get_the_cores_that_are_left_and_always_one(machine):
    slow = [machine.job() for _ in range(3)]
    for expected in ([False, False, True], [False, True, True], [False, True, True]):
        assert [each.is_over() for each in slow] == expected
        assert not machine.job(slow=False).is_over()


def test_the_job_that_has_run_least_goes_first_and_background_work_last(machine):
    machine.job(slow=False)
    old = machine.job()
    machine.now += SLICE_SECONDS * 1.2
    background, new = machine.job(live=False), machine.job()
    assert [each.is_over() for each in (old, background, new)] == [True, True, False]


@pytest.mark.parametrize(("slices", "goes_first"), [(4, True), (12, False)])
def test_time_that_led_to_results_counts_for_less(machine, slices, goes_first):
    machine.job(slow=False)
    loops = machine.job()
    for _ in range(slices):
        machine.now += SLICE_SECONDS
        loops.note_result()
        loops.is_over()
    endless = machine.job()
    machine.now += SLICE_SECONDS * 2.1
    loops.note_result()
    assert (loops.is_over(), endless.is_over()) == (not goes_first, goes_first)


def test_newer_jobs_cannot_starve_the_oldest(machine):
    machine.job(slow=False)
    oldest, over = machine.job(live=False), Counter()
    for _ in range(40):
        machine.now += SLICE_SECONDS
        machine.job()
        over[oldest.is_over()] += 1
    assert over == {False: 10, True: 30}


def test_a_blocked_job_keeps_nobody_paused(machine):
    machine.job(slow=False)
    machine.job()
    paused = machine.job(live=False)
    assert paused.is_over()
    machine.now += 2
    assert not paused.is_over()


def test_a_paused_jail_is_stopped_and_its_pause_is_not_charged(grader, monkeypatch):
    jails, usage = [], []
    pause = Jail._pause_until
    monkeypatch.setattr(
        Jail, "_pause_until", lambda jail, go: (jails.append(jail), pause(jail, go))
    )

    class Sometimes:
        asked = 0

        def note_result(self):
            pass

        def is_over(self):
            self.asked += 1
            return self.asked % 4 == 0

        def await_next(self):
            stat = Path(f"/proc/{jails[-1]._pid}/stat")
            wait_until(lambda: ") T " in stat.read_text())
            before = jails[-1].usage()
            threading.Event().wait(0.01)
            usage.append((jails[-1].usage() - before).seconds)

    before = TURN.set(Sometimes())
    try:
        report = grader.grade(PACKAGE, RIGHT, 1)
    finally:
        TURN.reset(before)
    assert report.verdict == "passed" and usage and max(usage) < 0.001


def test_slow_jobs_behind_endless_loops_end_without_starting_again(grader, monkeypatch):
    starts, grade = Counter(), grader.grade

    def counted(package, source, *args, **options):
        starts[source] += 1
        return grade(package, source, *args, **options)

    monkeypatch.setattr(grader, "grade", counted)
    jobs = Scheduler(LocalRunner(1, 8, grader))
    jobs.start()
    try:
        loops = [jobs.submit(GradeCode(PACKAGE, ENDLESS, 1), owner=each) for each in range(2)]
        wait_until(lambda: jobs.sharing_with(loops[0]) == 1)
        assert jobs.submit(GradeCode(PACKAGE, SLOW, 1), owner=9).result(120).verdict == "passed"
        assert not any(each.done() for each in loops)
        assert {each.result(120).cases[0].status for each in loops} == {"timeout"}
    finally:
        jobs.close()
    assert starts == {ENDLESS: 2, SLOW: 1}
