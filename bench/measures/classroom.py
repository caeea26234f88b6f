"""A lab of 300 students at work: each wait over its time alone, and the sizing that follows."""

import asyncio
import math
import time
from collections.abc import Iterator
from statistics import median

from sqlalchemy import func, select

from bench import lab
from bench.client import Client
from bench.harness import Bench, Figure, Table, percentile
from bench.installation import Installation
from bench.lab import Action, Done
from bench.programs import TRAINING
from tensortutor.app.submissions.models import Submission
from tests.support.courses import assign

KINDS = {
    "run": "A Run",
    "submission": "A submission",
    "worksheet": "A worksheet drawn and checked",
    "draft": "A draft saved",
    "page": "A problem's page",
}
CLASS_SIZES = (30, 300, 1000, 3000)
# Waits grow quickly on cores that are busier than this.
BUSIEST = 0.7
SUBMISSIONS_IN_A_TERM = 170


def run(bench: Bench) -> Iterator[Figure | Table]:
    students, seconds = bench.size(300, 60), bench.size(30, 10)
    problems = lab.PROBLEMS[: bench.size(len(lab.PROBLEMS), 3)]
    with bench.installation() as site:
        site.enrol(students + 1)
        assign(site.db, site.course, *problems, *lab.WORKSHEETS, TRAINING)
        site.serve()
        timetable = lab.timetable(students, seconds, asyncio.run(_slips(site, problems)))
        alone = asyncio.run(_times_alone(site, [action for *_, action in timetable]))

        cpu, web_cpu = site.cpu_seconds(), site.web_cpu_seconds()
        with site.watching_memory() as megabytes:
            done = asyncio.run(_hold_lab(site, timetable))
        cpu, web_cpu = site.cpu_seconds() - cpu, site.web_cpu_seconds() - web_cpu
        stored = func.length(Submission.code) + func.length(Submission.report_json)
        submission_bytes = float(site.db.scalar(select(func.avg(stored))) or 0)

    yield Figure(
        f"Of {len(done):,} actions, those that failed", sum(d.failed for d in done), at_most=0
    )
    yield from _waits(done, alone)
    yield Figure("Cores' worth of work", cpu / seconds)
    yield Figure("… by the web process", web_cpu / seconds)
    yield Figure("Memory of all processes (PSS), at most", max(megabytes), "MB", at_most=1000)
    yield _sizing(cpu / seconds / students, web_cpu / seconds / students, submission_bytes)


async def _slips(site: Installation, problems: tuple[str, ...]) -> dict[str, str]:
    async with Client(site.server.port, site.tokens[-1]) as client:
        return {slug: await lab.slip_in(client, slug) for slug in problems}


async def _times_alone(site: Installation, actions: list[Action]) -> dict[Action, float]:
    """Each has one go to warm up. Endless loops are left out: they take their time limit."""
    times = {}
    async with Client(site.server.port, site.tokens[-1]) as client:
        for action in dict.fromkeys(actions):
            if action.quality == "endless":
                continue
            for _ in range(2):
                done = await lab.perform(client, action, find_lines=action.kind == "submission")
            if done.failed:
                raise RuntimeError(f"Alone, a {action.kind} of {action.problem} fails.")
            times[action] = done.answer.seconds
    return times


async def _hold_lab(site: Installation, timetable: list[tuple[float, int, Action]]) -> list[Done]:
    """Nobody waits for an earlier answer, so a slow server gets no less work."""
    started = time.monotonic()

    async def act(at: float, student: int, action: Action) -> Done:
        await asyncio.sleep(started + at - time.monotonic())
        async with Client(site.server.port, site.tokens[student]) as client:
            return await lab.perform(client, action)

    return await asyncio.gather(*(act(*entry) for entry in timetable))


def _waits(done: list[Done], alone: dict[Action, float]) -> Iterator[Figure]:
    groups = {
        name: [each for each in done if each.action.kind == kind and each.action.is_quick]
        for kind, name in KINDS.items()
    }
    groups["Right code with loops, or training"] = [
        each for each in done if each.action in alone and not each.action.is_quick
    ]
    for name, group in groups.items():
        if ratios := [each.answer.seconds / alone[each.action] for each in group]:
            milliseconds = median(each.answer.seconds for each in group) * 1000
            yield Figure(f"{name}, median", milliseconds, "ms")
            yield Figure("… over its time alone, median", median(ratios), "×", at_most=3)
            yield Figure("… over its time alone, p95", percentile(ratios, 95), "×")
    if searches := [each.search.seconds for each in done if each.search]:
        yield Figure(
            f"The line at fault after the verdict, median of {len(searches)}", median(searches), "s"
        )
        yield Figure("… p95", percentile(searches, 95), "s")


def _sizing(cores_each: float, web_cores_each: float, submission_bytes: float) -> Table:
    return Table(
        ("Students at work at once", "Cores", "Web processes", "Their submissions in a term"),
        [
            (
                f"{students:,}",
                str(math.ceil(students * cores_each / BUSIEST)),
                str(math.ceil(students * web_cores_each / BUSIEST)),
                f"{students * SUBMISSIONS_IN_A_TERM * submission_bytes / 1e9:.2f} GB",
            )
            for students in CLASS_SIZES
        ],
    )
