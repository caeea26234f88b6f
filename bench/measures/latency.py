"""A vectorised conv2d over HTTP, stored and graded, one after another with no pause."""

from collections.abc import Iterator
from statistics import median

from bench.harness import Bench, Figure, percentile, run_baseline, timed
from bench.programs import FLIPPED, RIGHT


def run(bench: Bench) -> Iterator[Figure]:
    with bench.installation() as site:
        site.enrol(1)
        site.serve()

        def milliseconds(code: str, verdict: str) -> list[float]:
            answers = site.submit(code, bench.size(50, 5), verdict=verdict)
            if verdict == "failed" and not all(one.json()["diagnosis_id"] for one in answers):
                raise RuntimeError("The wrong submission was not diagnosed.")
            return [answer.seconds * 1000 for answer in answers]

        # They take turns, as a machine's speed drifts. The first round only warms up.
        rounds = [
            (timed(run_baseline), milliseconds(RIGHT, "passed"), milliseconds(FLIPPED, "failed"))
            for _ in range(1 + bench.size(10, 1))
        ][1:]
        baseline = median(seconds * 1000 for seconds, _, _ in rounds)
        times = [one for _, each, _ in rounds for one in each]
        right, slowest = median(times), percentile(times, 99)
        yield Figure("A new interpreter that runs the same cases, median", baseline, "ms")
        yield Figure("A right submission, median", right, "ms")
        yield Figure("  faster than the new interpreter by", baseline / right, "x", at_least=60)
        yield Figure("A right submission, p99", slowest, "ms")
        yield Figure("  over the median", slowest / right, "x", at_most=3)

        wrong = median(one for _, _, each in rounds for one in each)
        yield Figure("A wrong submission with its diagnosis, median", wrong, "ms")
        yield Figure("  over a right one", wrong / right, "x", at_most=2)

    with bench.installation() as site:
        site.enrol(bench.size(300, 5))
        site.assign("conv2d")
        site.serve()
        times = [one.seconds * 1000 for one in site.submit_in_turn(RIGHT)]
        yield Figure("A right submission that changes a grade, median", median(times), "ms")
