"""Regrading 3,000 submissions to conv2d, half of them wrong, while a student keeps submitting."""

import asyncio
import time
from collections.abc import Iterator
from statistics import median

from bench.client import Client
from bench.harness import Bench, Figure
from bench.history import add_submissions
from bench.installation import Installation
from bench.programs import RIGHT


def run(bench: Bench) -> Iterator[Figure]:
    count = bench.size(3000, 30)
    with bench.installation() as site:
        site.enrol(count // 10)
        site.assign("conv2d")
        add_submissions(site, ["conv2d"], count)
        site.serve()
        yield from asyncio.run(_regrade(site, count))


async def _regrade(site: Installation, count: int) -> list[Figure]:
    path, port = f"/api/v1/courses/{site.course.id}/regrades", site.server.port
    async with (
        Client(port, site.instructor_token) as staff,
        Client(port, site.tokens[0]) as student,
    ):
        started, live = time.perf_counter(), []
        regrade = (await staff.ask("POST", path, {"problem": "conv2d"})).json()
        path += f"/{regrade['id']}"
        while regrade["stage"] == "running":
            await asyncio.sleep(0.5)
            live.append((await student.submit(RIGHT)).seconds * 1000)
            regrade = (await staff.ask("GET", path)).json()
        (await staff.ask("POST", f"{path}/apply", {})).json()
        seconds = time.perf_counter() - started
    if regrade["done"] < count or regrade["failed"]:
        raise RuntimeError(f"The regrade left submissions out: {regrade}")
    return [
        Figure("Regraded and applied", seconds, "s", at_most=60),
        Figure("A live submission meanwhile, median", median(live), "ms"),
    ]
