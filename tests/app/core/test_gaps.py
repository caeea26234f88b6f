from types import SimpleNamespace

from tensortutor.app.core import gaps


def test_a_gap_follows_each_stretch_of_work(monkeypatch):
    seen = []
    clock = SimpleNamespace(
        monotonic=lambda: len(seen) * 0.4 * gaps.WORK_SECONDS, sleep=lambda _: seen.append("gap")
    )
    monkeypatch.setattr(gaps, "time", clock)
    for number in gaps.with_gaps(range(7)):
        seen.append(number)
    assert seen == [0, 1, 2, "gap", 3, 4, 5, "gap", 6]
