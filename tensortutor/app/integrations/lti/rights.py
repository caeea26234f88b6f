"""An LMS's staff can act as its users, and must gain no rights over this server by that."""

from dataclasses import replace

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.accounts.roles import Role
from tensortutor.app.courses.access import Access, enter
from tensortutor.app.courses.models import CourseRole, Member
from tensortutor.app.integrations.campus.models import CampusIdentity
from tensortutor.app.integrations.lti.models import Context, Seat
from tensortutor.app.integrations.lti.people import was_made_for


def enter_by_lms(session: Session, user: User, context: Context) -> Access:
    """Where the LMS may not have the whole account, it reaches what a course's token would."""
    access = enter(session, user, context.course_id)
    return replace(
        access, is_limited_to_course=needs_own_sign_in(session, context.platform_id, user)
    )


def needs_own_sign_in(session: Session, platform_id: int, user: User) -> bool:
    """Asked at each launch, as an account may get its rights long after it was linked."""
    has_campus = select(exists().where(CampusIdentity.user_id == user.id))
    is_linked = not was_made_for(platform_id, user) or bool(session.scalar(has_campus))
    return is_linked and has_rights_beyond(session, platform_id, user)


def has_rights_beyond(session: Session, platform_id: int, user: User) -> bool:
    """Whether the account has staff's rights that this LMS did not give it."""
    is_given = exists().where(
        Seat.member_id == Member.id,
        Context.course_id == Member.course_id,
        Context.platform_id == platform_id,
    )
    staff = select(Member.id).where(
        Member.user_id == user.id, Member.active, Member.role != CourseRole.STUDENT, ~is_given
    )
    return user.role is not Role.STUDENT or session.scalar(staff.limit(1)) is not None
