"""Each built-in coding problem's model solution over HTTP, median. Training has no target."""

from collections.abc import Iterator
from statistics import median

from bench.harness import Bench, Figure
from tensortutor.grader.protocol.package import read_all


def run(bench: Bench) -> Iterator[Figure]:
    # One whose solution has trained weights would need them uploaded.
    packages = [p for p in read_all()[0] if p.about.kind == "code" and not p.group("solution")]
    with bench.installation() as site:
        site.enrol(1)
        site.serve()
        for package in packages[: bench.size(len(packages), 2)]:
            # The first submission to a problem also starts its judge.
            _, *answers = site.submit(
                package.files["solution.py"], bench.size(8, 2), to=package.slug
            )
            milliseconds = median(answer.seconds * 1000 for answer in answers)
            trains = package.slug.startswith("train-")
            yield Figure(package.slug, milliseconds, "ms", at_most=None if trains else 100)
