"""Changes that lower no grade, but cost students time or give away an exam or a solution.

An outdated file makes them unnoticed: last term's, or one that lacks a change made on a page.
"""

from collections.abc import Collection, Iterable

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from tensortutor.app.core.database import now
from tensortutor.app.grades.assignments.editing import NOT_ABOUT_GRADES
from tensortutor.app.grades.assignments.models import Assignment, OwnTerms, Sitting
from tensortutor.app.grades.assignments.schemas import NewAssignment
from tensortutor.app.grades.assignments.terms import Terms
from tensortutor.app.grades.solutions import why_withheld
from tensortutor.app.integrations.course_files.writing import inline

_EXAM_OPENS = "The exam opens at once, for all or for a group."


class Before:
    """Make it before an assignment changes to what is `wanted`."""

    def __init__(self, session: Session, assignment: Assignment, wanted: NewAssignment) -> None:
        self._session, self._assignment, self._wanted = session, assignment, wanted
        self._groups = {*assignment.group_dates, *wanted.group_dates}
        self._terms = _terms_by_group(assignment, self._groups)
        self._solved = self._solutions_out(each.problem.slug for each in assignment.problems)

    def warning(self, changed: set[str]) -> str:
        """Empty if there is none."""
        running = exists().where(
            Sitting.assignment_id == self._assignment.id, Sitting.ended_at.is_(None)
        )
        if changed - NOT_ABOUT_GRADES and self._session.scalar(select(running)):
            return "It is being sat now, and this applies to those who have started."
        at, after = now(), _terms_by_group(self._assignment, self._groups)
        for old, new in zip(self._terms, after, strict=True):
            if new.is_closed(at) and not old.is_closed(at):
                return "It closes at once, for all or for a group, and its solutions may come out."
            if old.clock and not old.is_released and new.has_opened(at):
                if new.clock is None:
                    return "It is no longer an exam, so its problems and results come out at once."
                if not old.has_opened(at):
                    return _EXAM_OPENS
        # By the file, as a dry run leaves out the problems that are not published yet.
        solved = self._solutions_out(each.problem for each in self._wanted.problems)
        if slugs := ", ".join(sorted(solved - self._solved)):
            return f"It has closed, so the solution of {slugs} comes out at once."
        return ""

    def _solutions_out(self, slugs: Iterable[str]) -> set[str]:
        return set() if why_withheld(self._session, self._assignment) else set(slugs)


def warning_for_added(assignment: Assignment) -> str:
    """For one that students could not see before: a new one, or one that was deleted."""
    at, every = now(), _terms_by_group(assignment, assignment.group_dates)
    if any(terms.is_closed(at) for terms in every):
        return "It has closed already, for all or for a group, and its solutions may come out."
    if any(terms.clock and not terms.is_released and terms.has_opened(at) for terms in every):
        return _EXAM_OPENS
    return ""


def warning_of_double(wanted: NewAssignment, kept: Iterable[Assignment]) -> str:
    """After a rename, on its page or in the file, only its problems tell that it is there."""
    slugs = {each.problem for each in wanted.problems}
    for other in kept:
        if shared := slugs.intersection(each.problem.slug for each in other.problems):
            was = inline(other.title, other.course.zone)
            return (
                f"{other.title} has {min(shared)} too, and is not in the file. "
                f"If they are the same assignment, use that title, or add was = {was}."
            )
    return ""


def _terms_by_group(assignment: Assignment, groups: Collection[str]) -> list[Terms]:
    """The class's come first."""
    return [assignment.terms(OwnTerms(each)) for each in ([], *([name] for name in groups))]
