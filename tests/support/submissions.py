"""Grades a table of right answers, and slips made in them."""

from tests.support.grading import built_in, diagnosis, program

SEED = 11


def grade_edited(grader, answers, slug, *edit, seed=SEED):
    """The table's answer, or else the model solution, after an edit (old, new) if one is given."""
    package = built_in(slug)
    source = program(answers[slug]) if slug in answers else package.files["solution.py"]
    if edit:
        assert edit[0] in source
        source = source.replace(*edit)
    return grader.grade(package, source, seed)


def outcome(report):
    return report.verdict, diagnosis(report)
