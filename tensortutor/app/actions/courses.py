"""Changes to a course and its people, with the grades that follow from them."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.actions.extension_joining import join_extensions
from tensortutor.app.actions.grades import update_grades, update_members
from tensortutor.app.core.database import lock
from tensortutor.app.courses import joining, lifecycle, members
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.invitations import Door
from tensortutor.app.courses.models import Member
from tensortutor.app.courses.rosters import importing
from tensortutor.app.courses.rosters.plan import Plan
from tensortutor.app.courses.rosters.reader import Roster
from tensortutor.app.courses.schemas import (
    CourseChanges,
    JoinDetails,
    Match,
    MemberChanges,
    NewMember,
)
from tensortutor.app.grades.assignments.models import Assignment, Sitting
from tensortutor.app.grades.gradebook.overrides import carry_over
from tensortutor.app.grades.group_moves import keep_dates


def change_course(session: Session, access: Access, changes: CourseChanges) -> None:
    zone = access.course.timezone
    lifecycle.change_course(session, access, changes)
    if access.course.timezone != zone:
        # Days of late credit follow the course's clock.
        update_grades(session, access.course.id, Assignment.due_at.is_not(None))


def join(session: Session, door: Door, user: User, details: JoinDetails) -> Member:
    member, place = joining.join(session, door, user, details)
    _settle_place(session, member, place)
    return member


def confirm_match(session: Session, access: Access, match: Match) -> None:
    _settle_place(session, *joining.confirm_match(session, access, match))


def add_member(session: Session, access: Access, details: NewMember) -> Member:
    member = members.add_member(session, access, details)
    update_members(session, [member])
    return member


def change_member(session: Session, access: Access, member: Member, changes: MemberChanges) -> None:
    before, groups = _bearing_on_grades(member), member.groups
    members.change_member(session, access, member, changes)
    if _bearing_on_grades(member) != before:
        _update_moved(session, {member: groups})


def reinvite(session: Session, access: Access, member: Member) -> None:
    lock(session, access.course)
    # Once the place has no account, the end of its exam could not free that account.
    sat = select(Sitting.assignment_id).filter_by(member_id=member.id)
    sitter = update(User).where(User.id == member.user_id, User.exam_id.in_(sat))
    session.execute(sitter.values(exam_id=None))
    members.reinvite(session, access, member)
    update_members(session, [member])


def import_roster(session: Session, access: Access, roster: Roster, drop_missing: bool) -> Plan:
    return importing.import_roster(session, access, roster, drop_missing, _update_moved)


def _settle_place(session: Session, member: Member, place: Member | None) -> None:
    groups = member.groups
    if place:
        join_extensions(session, member, place)
        carry_over(session, place, member)
        joining.merge(session, member, place)
    _update_moved(session, {member: groups})


def _update_moved(session: Session, groups_before: dict[Member, list[str]]) -> None:
    keep_dates(session, groups_before)
    update_members(session, list(groups_before))


def _bearing_on_grades(member: Member) -> tuple[object, ...]:
    return member.role, member.active, member.groups, member.time_multiplier
