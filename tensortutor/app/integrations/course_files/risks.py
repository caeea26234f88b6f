"""Changes that lower no grade, but take time from students or show them an exam, for good.

An outdated file makes them unnoticed: last term's, or one that lacks a change made on a page.
"""

from collections.abc import Collection

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from tensortutor.app.core.database import now
from tensortutor.app.grades.assignments.editing import NOT_ABOUT_GRADES
from tensortutor.app.grades.assignments.models import Assignment, OwnTerms, Sitting
from tensortutor.app.grades.assignments.terms import Terms


def terms_by_group(assignment: Assignment, groups: Collection[str]) -> list[Terms]:
    """The class's come first."""
    return [assignment.terms(OwnTerms(each)) for each in ([], *([name] for name in groups))]


def warning_for(
    session: Session,
    assignment: Assignment,
    changed: set[str],
    before: list[Terms],
    after: list[Terms],
) -> str:
    """Empty if there is none."""
    running = exists().where(Sitting.assignment_id == assignment.id, Sitting.ended_at.is_(None))
    if changed - NOT_ABOUT_GRADES and session.scalar(select(running)):
        return "It is being sat now, and this applies to those who have started."
    at = now()
    for old, new in zip(before, after, strict=True):
        if new.is_closed(at) and not old.is_closed(at):
            return "It closes at once, for all or for a group, and its solutions may come out."
        if old.clock and not old.is_released and new.has_opened(at):
            if new.clock is None:
                return "It is no longer an exam, so its problems and results come out at once."
            if not old.has_opened(at):
                return "The exam opens at once, for all or for a group."
    return ""
