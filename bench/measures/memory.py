"""The PSS of every process while 20,000 submissions are graded, a tenth of them wrong."""

from collections.abc import Iterator

from bench.harness import Bench, Figure
from bench.programs import FLIPPED, RIGHT

ROUNDS = 10


def run(bench: Bench) -> Iterator[Figure]:
    each = bench.size(20_000, 100) // ROUNDS
    with bench.installation() as site:
        site.enrol(8)
        site.serve()
        yield Figure("Idle", site.megabytes(), "MB")
        sizes = []
        for _ in range(ROUNDS):
            site.submit(FLIPPED, each // 10, at_once=8, verdict="failed")
            with site.watching_memory() as samples:
                site.submit(RIGHT, each - each // 10, at_once=8)
            sizes.append((max(samples), site.megabytes()))
    yield Figure("Most while grading", max(peak for peak, _ in sizes), "MB", at_most=1000)
    (_, early), (_, late) = sizes[1], sizes[-1]
    yield Figure("After a fifth of them", early, "MB")
    yield Figure("After all of them", late, "MB")
    yield Figure("  over that after a fifth", late / early, "x", at_most=1.05)
