"""Accounts and places for the people of an LMS course.

Someone is known by their platform and subject alone. Their account is a student's whatever the
LMS calls them, so that a role there gives rights in that one course.
"""

import secrets
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager, joinedload

from tensortutor.app.accounts.models import User
from tensortutor.app.accounts.users import new_user
from tensortutor.app.core.database import lock
from tensortutor.app.courses.identity import EMAIL, Name
from tensortutor.app.courses.models import AuditEntry, CourseRole, Member
from tensortutor.app.integrations.lti.claims import Person
from tensortutor.app.integrations.lti.listed import ListedStudents
from tensortutor.app.integrations.lti.models import Context, Identity, Seat
from tensortutor.app.integrations.lti.vocabulary import TEST_USER


def note(session: Session, course_id: int, summary: str, member: Member | None = None) -> None:
    """An entry in the course's log, for what the LMS did."""
    session.add(AuditEntry(course_id=course_id, member=member, action="lms", summary=summary))


def admit(
    session: Session,
    context: Context,
    people: Sequence[Person],
    as_of: datetime,
    *,
    from_roster: bool = False,
) -> tuple[list[Seat], list[Member]]:
    """Give each their role. Returns their seats, and the members whose role or account changed.

    A launch after `as_of` is newer news, and is left to stand. Someone `from_roster` who is here
    under another account is left out until they launch, so that the course lists them once.
    """
    lock(session, context.platform)
    lock(session, context.course)
    users = _accounts(session, context.platform_id, people)
    theirs = Member.course_id == context.course_id, Member.user_id.in_(u.id for u in users.values())
    places = select(Member, Seat).outerjoin(Seat).where(*theirs)
    known = {member.user_id: (member, seat) for member, seat in session.execute(places)}
    listed = ListedStudents(session, context.course_id) if len(known) < len(users) else None
    seats, changed = [], []
    for person in people:
        user = users[person.subject]
        member, seat = known.get(user.id, (None, None))
        if member is None and listed:
            if from_roster and listed.accounts_of(person):
                continue
            # In a course that has ended, nobody takes a place.
            if not context.course.archived_at and (member := listed.place_for(person)):
                member.user = user
                changed.append(member)
        member = member or Member(course_id=context.course_id, user=user)
        seat = seat or Seat(member=member)
        seat.subject = person.subject
        session.add(seat)
        seats.append(seat)
        if seat.launched_at is None or seat.launched_at <= as_of:
            _set_details(member, user, person)
            if _set_role(session, member, person.role or CourseRole.STUDENT):
                changed.append(member)
    session.flush()
    return seats, list(dict.fromkeys(changed))


def drop(session: Session, members: Sequence[Member]) -> None:
    for member in members:
        member.active = False
        note(session, member.course_id, "Dropped from the course.", member)


def active_seats(session: Session, course_id: int) -> Sequence[Seat]:
    query = select(Seat).join(Seat.member).options(contains_eager(Seat.member))
    return session.scalars(query.where(Member.course_id == course_id, Member.active)).all()


def is_staff(session: Session, context: Context, subject: str) -> bool:
    query = select(Member.role).join(Identity, Identity.user_id == Member.user_id)
    query = query.where(Identity.platform_id == context.platform_id, Identity.subject == subject)
    role = session.scalar(query.where(Member.course_id == context.course_id))
    return role not in (None, CourseRole.STUDENT)


def was_made_for(platform_id: int, user: User) -> bool:
    """If not, they linked it with the account that was."""
    return user.username.startswith(_username_start(platform_id))


def _username_start(platform_id: int) -> str:
    return f"lms{platform_id}-"


def _accounts(session: Session, platform_id: int, people: Sequence[Person]) -> dict[str, User]:
    query = select(Identity).filter_by(platform_id=platform_id).options(joinedload(Identity.user))
    found = session.scalars(query.where(Identity.subject.in_(each.subject for each in people)))
    users = {identity.subject: identity.user for identity in found}
    for person in people:
        if person.subject not in users:
            # With no email: sign-in takes an address to mean the oldest account that has it.
            tag = secrets.token_hex(6)
            user = new_user(_username_start(platform_id) + tag, name=f"LMS user {tag[:6]}")
            session.add(Identity(platform_id=platform_id, subject=person.subject, user=user))
            users[person.subject] = user
    session.flush()
    return users


def _set_details(member: Member, user: User, person: Person) -> None:
    """What the LMS keeps private stays as it was."""
    if EMAIL.fullmatch(person.email):
        member.email = person.email
    if name := person.known_as:
        user.name = name.full[:200]
    member.set_name(name or (None if member.name else Name("", user.name)))
    member.is_test = member.is_test or TEST_USER in person.roles


def _set_role(session: Session, member: Member, role: CourseRole) -> bool:
    if (member.role, member.active) == (role, True):
        return False
    if member.id or role is not CourseRole.STUDENT:
        note(session, member.course_id, f"Now {role}.", member)
    member.role, member.active = role, True
    return True
