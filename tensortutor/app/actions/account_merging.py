"""Making one account of two, with the places, work and grades of both."""

from collections import defaultdict

from sqlalchemy import Column, UniqueConstraint, delete, exists, select, update
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import Credential, User
from tensortutor.app.actions.grades import update_members
from tensortutor.app.actions.matching import (
    GradesBefore,
    MemberPair,
    check_nothing_queued,
    move_work,
)
from tensortutor.app.core.database import Base, lock
from tensortutor.app.core.errors import Conflict
from tensortutor.app.courses.models import AuditEntry, Course, Member
from tensortutor.app.integrations.lti.models import Seat
from tensortutor.app.learning.worksheets.models import Variant


def merge_accounts(session: Session, keeper: User, giver: User) -> None:
    """The giver is deleted. If any grade would fall, it raises, and the caller must not commit."""
    theirs = select(Member).where(Member.user_id.in_((keeper.id, giver.id)))
    courses = select(Course).where(Course.id.in_(theirs.with_only_columns(Member.course_id)))
    for course in session.scalars(courses.order_by(Course.id)).all():
        lock(session, course)
    for user in sorted((keeper, giver), key=lambda user: user.id):
        lock(session, user)
        session.refresh(user)
    if keeper.exam_id or giver.exam_id:
        raise Conflict("An exam is running in one of your accounts. Link them once it has ended.")
    check_nothing_queued(session, giver)

    places: dict[int, list[Member]] = defaultdict(list)
    for member in session.scalars(theirs.order_by(Member.id)):
        places[member.course_id].append(member)
    pairs = [_pair(session, *both) for both in places.values() if len(both) == 2]
    # The other account may have attempts there too, from a place that it has since lost.
    alone = {own[0]: GradesBefore(session, *own) for own in places.values() if len(own) == 1}
    move_work(session, giver, keeper)
    _keep_revealed(session, giver, keeper)
    for pair in pairs:
        _merge_places(session, pair, keeper)

    members = session.scalars(theirs).all()
    for member in members:
        if member.user_id == giver.id:
            # Staff could reset the account made for their course, but this one was not.
            member.made_account &= member.external_id is not None
            member.user = keeper
    session.flush()
    _check_none_fell(alone)
    _move_the_rest(session, giver, keeper)
    session.execute(delete(User).where(User.id == giver.id))
    for member in members:
        update_members(session, [member])


def _pair(session: Session, first: Member, second: Member) -> MemberPair:
    if first.role is not second.role or (first.external_id and second.external_id):
        raise Conflict(
            f"{first.course.title} has your accounts as two different people. "
            "Ask its instructor to detach one of them."
        )
    # Staff may have dropped one as a double. Its work counts again, so it is read as active.
    first.active = second.active = first.active or second.active
    session.flush()
    # The LMS's scores go by its own member.
    if session.get(Seat, second.id) or (second.external_id and not session.get(Seat, first.id)):
        first, second = second, first
    return MemberPair(session, first, second)


def _merge_places(session: Session, pair: MemberPair, keeper: User) -> None:
    member, external_id = pair.kept, pair.kept.external_id or pair.other.external_id
    if member.user is not keeper:
        member.made_account = pair.other.made_account or bool(external_id and member.made_account)
        # An account has one place in a course, so the other lets go first.
        pair.other.user = None
        session.flush()
        member.user = keeper
        session.flush()
    try:
        pair.merge()
    except Conflict as refusal:
        raise Conflict(
            f"Nothing was changed. Show this to the staff of {member.course.title}: "
            f"{refusal.detail}"
        ) from None
    member.external_id = external_id
    summary = "Linked their two accounts, whose work is now one student's."
    session.add(
        AuditEntry(
            course_id=member.course_id,
            member=member,
            actor=keeper,
            action="member",
            summary=summary,
        )
    )


def _check_none_fell(places: dict[Member, GradesBefore]) -> None:
    for member, before in places.items():
        if fallen := before.fallen(member):
            raise Conflict(
                f"Nothing was changed. Show this to the staff of {member.course.title}: Attempts "
                f"from the other account would lower a grade for {fallen}. Grant more attempts."
            )


def _keep_revealed(session: Session, giver: User, keeper: User) -> None:
    """Where both drew the same numbers one row stays, and must not hide that they were solved."""
    for seen in session.scalars(select(Variant).filter_by(user_id=giver.id)).all():
        if seen.revealed_at:
            same = {"problem_id": seen.problem_id, "givens_digest": seen.givens_digest}
            own = update(Variant).filter_by(user_id=keeper.id, **same)
            session.execute(own.values(revealed_at=seen.revealed_at))


def _move_the_rest(session: Session, giver: User, keeper: User) -> None:
    """It follows the schema, so a new table is covered. Of two equal rows, the keeper's stays.

    Tokens and sessions are not moved, as they would come to open more than they were made for.
    """
    for table in Base.metadata.sorted_tables:
        for key in table.foreign_keys:
            if key.column.table is User.__table__ and table is not Credential.__table__:
                _move_rows(session, key.parent, giver, keeper)


def _move_rows(session: Session, column: Column[int], giver: User, keeper: User) -> None:
    table, own = column.table, column.table.alias()
    moved = update(table).where(column == giver.id).values({column: keeper.id})
    uniques = [each for each in table.constraints if isinstance(each, UniqueConstraint)]
    for unique in (table.primary_key, *uniques):
        if unique.contains_column(column):
            same = (own.c[each.name] == each for each in unique.columns if each is not column)
            moved = moved.where(~exists().where(own.c[column.name] == keeper.id, *same))
    session.execute(moved)
