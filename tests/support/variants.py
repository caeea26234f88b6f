"""Tables of answers to built-in problems, each with edits and what they should earn."""

import pytest

from tests.support.grading import built_in, diagnosis, program, statuses


def variants(table):
    """From {slug: (a right answer, [(old, new, outcome), ...])}: the answer, and each edit."""
    rows = []
    for slug, (source, edits) in table.items():
        rows.append(pytest.param(slug, source, "passed", id=slug))
        for old, new, expected in edits:
            assert old in source, old
            rows.append(pytest.param(slug, source.replace(old, new), expected, id=f"{slug}: {new}"))
    return pytest.mark.parametrize(("slug", "source", "expected"), rows)


def outcome(grader, slug, source, seed=11):
    """One of "passed", "banned", the diagnosis, or else the first failing case's message."""
    report = grader.grade(built_in(slug), program(source), seed)
    if report.verdict == "passed":
        return "passed"
    if "banned" in statuses(report):
        return "banned"
    return diagnosis(report) or next(c.message for c in report.cases if c.status != "passed")
