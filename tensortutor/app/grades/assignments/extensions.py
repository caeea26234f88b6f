"""More time or more attempts for one student."""

from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, contains_eager

from tensortutor.app.core.errors import Conflict, Invalid, NotFound
from tensortutor.app.courses import audit
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.groups import Cohort
from tensortutor.app.courses.models import Member
from tensortutor.app.courses.times import shown
from tensortutor.app.grades.assignments.models import Assignment, Extension, OwnTerms
from tensortutor.app.grades.assignments.schemas import ExtensionIn


def extensions_of(assignment: Assignment, cohort: Cohort) -> Select[Any]:
    query = select(Extension).join(Extension.member).options(contains_eager(Extension.member))
    return query.where(Extension.assignment_id == assignment.id, cohort.members).order_by(
        Member.sort_key, Member.id
    )


def held_or_new(session: Session, assignment_id: int, member: Member) -> Extension:
    """A new one gives nothing, and is the caller's to add."""
    key = {"assignment_id": assignment_id, "member_id": member.id}
    return session.get(Extension, key) or Extension(**key, extra_attempts=0)


def grant(
    session: Session, access: Access, assignment: Assignment, member: Member, details: ExtensionIn
) -> Extension:
    """It replaces any that they have."""
    gains = _gains(assignment, member.groups, details)
    extension = held_or_new(session, assignment.id, member)
    paid_from, paid_until = extension.late_days_from, extension.due_at
    extension.opens_at, extension.extra_attempts = details.opens_at, details.extra_attempts
    extension.due_at, extension.late_days_from = details.due_at, None
    # Late days that reach further than this stay spent, for the part that it does not cover.
    if (
        paid_from
        and paid_until
        and not details.opens_at
        and paid_until > (details.due_at or paid_from)
    ):
        extension.due_at, extension.late_days_from = paid_until, details.due_at or paid_from
    session.add(extension)
    summary = f"{assignment.title}: {' and '.join(gains)}."
    audit.record(
        session, access, "extension", summary, member_id=member.id, comment=details.comment
    )
    return extension


def with_held(
    assignment: Assignment, member: Member, wanted: ExtensionIn, held: Extension | None
) -> ExtensionIn | None:
    """The more generous of the two, or None where their group's own time is later anyway."""
    if held:
        granted = held.late_days_from or held.due_at
        wanted = wanted.model_copy(
            update={
                "opens_at": wanted.opens_at or held.opens_at,
                "due_at": max(filter(None, (wanted.due_at, granted)), default=None),
                "extra_attempts": max(
                    wanted.extra_attempts, held.extra_attempts if assignment.attempt_limit else 0
                ),
            }
        )
    usual = assignment.terms(OwnTerms(member.groups)).due_at
    if usual and wanted.due_at and wanted.due_at <= usual and not wanted.opens_at:
        wanted = wanted.model_copy(update={"due_at": None})
    return wanted if wanted.due_at or wanted.extra_attempts else None


def check(assignment: Assignment, details: ExtensionIn) -> None:
    """Raises if it would do nothing for a student who is in no group."""
    _gains(assignment, [], details)


def withdraw(session: Session, access: Access, assignment: Assignment, member: Member) -> None:
    extension = session.get(Extension, (assignment.id, member.id))
    if extension is None:
        raise NotFound("They have no extension for this assignment.")
    session.delete(extension)
    summary = f"{assignment.title}: extension withdrawn."
    audit.record(session, access, "extension", summary, member_id=member.id)


def _gains(assignment: Assignment, groups: list[str], details: ExtensionIn) -> list[str]:
    """In words. An extension that would do nothing is a mistake, and is refused."""
    gains, zone = [], assignment.course.zone
    if assignment.course.archived_at:
        raise Conflict(
            "This course is archived, so its assignments are closed to everyone. Reopen it under "
            "Settings first, or override the grade.",
            code="archived",
        )
    usual = assignment.terms(OwnTerms(groups)).due_at
    if details.opens_at:
        if not details.due_at or details.due_at <= details.opens_at:
            raise Invalid("A window of their own needs a due time that is after it opens.")
        gains.append(f"opens {shown(details.opens_at, zone)}")
    elif details.due_at and usual is None:
        raise Invalid("This assignment has no due time to extend.")
    elif details.due_at and usual and details.due_at <= usual:
        raise Invalid(f"An extension must end after {shown(usual, zone)}.")
    if details.due_at:
        gains.append(f"due {shown(details.due_at, zone)}")
    if details.extra_attempts:
        if assignment.attempt_limit is None:
            raise Invalid("This assignment has no limit on attempts.")
        gains.append(f"{assignment.attempt_limit + details.extra_attempts} attempts")
    if not gains:
        raise Invalid("Give a later due time, extra attempts or both.")
    return gains
