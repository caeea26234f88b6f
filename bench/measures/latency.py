"""A vectorised conv2d over HTTP, stored and graded, one after another with no pause."""

from collections.abc import Iterator
from statistics import median

from bench.harness import Bench, Figure, percentile
from bench.programs import FLIPPED, RIGHT


def run(bench: Bench) -> Iterator[Figure]:
    baseline, count = bench.baseline_seconds * 1000, bench.size(500, 10)
    yield Figure("A new interpreter that runs the same cases, median", baseline, "ms")
    with bench.installation() as site:
        site.enrol(1)
        site.serve()

        def milliseconds(code: str, verdict: str) -> list[float]:
            site.submit(code, bench.size(20, 1), verdict=verdict)
            answers = site.submit(code, count, verdict=verdict)
            if verdict == "failed" and not all(one.json()["diagnosis_id"] for one in answers):
                raise RuntimeError("The wrong submission was not diagnosed.")
            return [answer.seconds * 1000 for answer in answers]

        times = milliseconds(RIGHT, "passed")
        right, slowest = median(times), percentile(times, 99)
        yield Figure("A right submission, median", right, "ms")
        yield Figure("  faster than the new interpreter by", baseline / right, "x", at_least=60)
        yield Figure("A right submission, p99", slowest, "ms")
        yield Figure("  over the median", slowest / right, "x", at_most=3)

        wrong = median(milliseconds(FLIPPED, "failed"))
        yield Figure("A wrong submission with its diagnosis, median", wrong, "ms")
        yield Figure("  over a right one", wrong / right, "x", at_most=2)

    with bench.installation() as site:
        site.enrol(bench.size(300, 5))
        site.assign("conv2d")
        site.serve()
        times = [one.seconds * 1000 for one in site.submit_in_turn(RIGHT)]
        yield Figure("A right submission that changes a grade, median", median(times), "ms")
