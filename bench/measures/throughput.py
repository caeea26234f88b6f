"""Eight students submit a vectorised conv2d again as soon as they have their result."""

from collections.abc import Iterator

from bench.harness import Bench, Figure, timed
from bench.programs import RIGHT


def run(bench: Bench) -> Iterator[Figure]:
    baseline, count = bench.baseline_rate, bench.size(2000, 40)
    yield Figure("New interpreters, two at a time", baseline, "/s")
    with bench.installation() as site:
        site.enrol(8)
        site.serve()
        site.submit(RIGHT, 16, at_once=8)
        cpu_before = site.web_cpu_seconds()
        rate = count / timed(lambda: site.submit(RIGHT, count, at_once=8))
        cpu = (site.web_cpu_seconds() - cpu_before) / count * 1000
    yield Figure("Submissions stored and graded", rate, "/s")
    yield Figure("  over the new interpreters", rate / baseline, "x", at_least=40)
    yield Figure("CPU time of the web process for each", cpu, "ms")
