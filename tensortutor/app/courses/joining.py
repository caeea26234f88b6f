"""How an account comes to hold a place: always by its owner's own act, with a code."""

from sqlalchemy import update
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import Credential, User
from tensortutor.app.core.database import lock
from tensortutor.app.core.errors import Conflict, Forbidden
from tensortutor.app.courses import audit
from tensortutor.app.courses.access import Access, find_member
from tensortutor.app.courses.identity import split_name
from tensortutor.app.courses.invitations import Door
from tensortutor.app.courses.members import enrol, place_of
from tensortutor.app.courses.models import AuditEntry, CourseRole, Member
from tensortutor.app.courses.schemas import JoinDetails, Match

_LISTED_DETAILS = ("email", "username", "student_id", "lms_user_id", "groups", "role")


def join(
    session: Session, door: Door, user: User, details: JoinDetails
) -> tuple[Member, Member | None]:
    """Their member, and any second place that is theirs too. Joining again changes nothing."""
    lock(session, door.course)
    lock(session, user)
    own, place = place_of(session, door.course, user), door.place
    if own and not own.active:
        raise Forbidden("You were dropped from this course. Its instructor can add you back.")
    if place is None:
        return own or _join_by_code(session, door, user, details), None
    session.refresh(place)
    check_unclaimed(place, user)
    if own is None:
        place.user = user
        place.set_name(None if place.name else split_name(user.name))
    if own is None or own is place:
        return place, None
    if not own.self_declared:
        raise Conflict("You are in this course already, and this invitation is someone else's.")
    return own, place


def _join_by_code(session: Session, door: Door, user: User, details: JoinDetails) -> Member:
    own = enrol(session, door.course, user)
    # Exports match on the username, and here anyone can pick any.
    own.username, own.self_declared = None, True
    own.email, own.student_id = details.email or user.email, details.student_id
    return own


def check_own_session(credential: Credential) -> None:
    """A sign-in link from one course must not carry its holder into another."""
    if credential.issuer_id:
        raise Forbidden("You came in by a link from one course. Sign out to join another.")


def check_unclaimed(place: Member | None, user: User | None) -> None:
    if place and place.user_id not in (None, user and user.id):
        raise Conflict(
            "This invitation has been used. If that was you, sign in to that account. "
            "If not, tell your instructor."
        )


def confirm_match(session: Session, access: Access, match: Match) -> tuple[Member, Member]:
    """The member and the place, for `merge`."""
    lock(session, access.course)
    member, place = (find_member(session, access, at) for at in (match.member_id, match.place_id))
    if not member.self_declared or place.user_id or place.role is not CourseRole.STUDENT:
        raise Conflict("Match someone who joined by code with a student who has not joined yet.")
    audit.record(session, access, "member", "Matched with the roster.", member_id=member.id)
    return member, place


def merge(session: Session, member: Member, place: Member) -> None:
    """The member's id lives on, since their grades may have gone to other systems under it."""
    session.execute(
        update(AuditEntry).where(AuditEntry.member_id == place.id).values(member_id=member.id)
    )
    # What staff have listed outranks what a student typed.
    first, second = (member, place) if place.self_declared else (place, member)
    for detail in _LISTED_DETAILS:
        setattr(member, detail, getattr(first, detail) or getattr(second, detail))
    member.set_name(split_name(place.sort_name) if first is place and place.name else None)
    member.time_multiplier = max(member.time_multiplier, place.time_multiplier)
    member.is_confined |= place.is_confined
    member.self_declared &= place.self_declared
    session.delete(place)
