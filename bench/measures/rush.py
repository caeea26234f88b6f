"""1,000 students submit for credit at once, 2% of them endless loops, while another reads pages."""

import asyncio
import random
from collections.abc import Iterator
from contextlib import AsyncExitStack
from itertools import cycle
from statistics import median

from bench.client import Answer, Client
from bench.harness import Bench, Figure, percentile
from bench.installation import Installation
from bench.programs import ENDLESS, RIGHT

VERDICTS = {RIGHT: "passed", ENDLESS: "failed"}


def run(bench: Bench) -> Iterator[Figure]:
    count = bench.size(1000, 50)
    programs = [ENDLESS] * (count // 50) + [RIGHT] * (count - count // 50)
    random.Random(0).shuffle(programs)
    with bench.installation() as site:
        site.enrol(count + 1)
        site.assign("conv2d")
        site.serve()
        site.submit(RIGHT, 4)
        answers, pages = asyncio.run(_rush(site, programs))

    results = list(zip(programs, answers, strict=True))
    lost = sum(
        one.status != 200 or one.json()["verdict"] != VERDICTS[code] for code, one in results
    )
    last_right = max(one.seconds for code, one in results if code == RIGHT)
    yield Figure("Lost, refused or wrongly graded", lost, at_most=0)
    yield Figure("Time to a result, median", median(a.seconds for a in answers), "s", at_most=15)
    yield Figure("Time to the last right submission's result", last_right, "s")
    yield Figure("Time to the last endless loop's result", max(a.seconds for a in answers), "s")
    yield Figure("Pages that failed", sum(page.status != 200 for page in pages), at_most=0)
    times = [page.seconds * 1000 for page in pages]
    yield Figure("Pages meanwhile, p95", percentile(times, 95), "ms", at_most=200)
    yield Figure("Pages meanwhile, slowest", max(times), "ms")


async def _rush(site: Installation, programs: list[str]) -> tuple[list[Answer], list[Answer]]:
    """Pages are timed only while right submissions wait, as that is when the server is busiest."""
    paths = ["/", "/problems/conv2d", f"/courses/{site.course.id}", "/api/v1/problems"]
    async with AsyncExitStack() as stack:
        clients = [Client(site.server.port, token) for token in site.tokens]
        reader, *students = await asyncio.gather(*map(stack.enter_async_context, clients))
        for path in paths:
            await reader.ask("GET", path)
        waiting = [
            asyncio.create_task(student.submit(code))
            for student, code in zip(students, programs, strict=True)
        ]
        right = asyncio.gather(*(t for t, c in zip(waiting, programs, strict=True) if c == RIGHT))
        pages = []
        for path in cycle(paths):
            pages.append(await reader.ask("GET", path))
            if (await asyncio.wait([right], timeout=0.1))[0]:
                break
        return await asyncio.gather(*waiting), pages
