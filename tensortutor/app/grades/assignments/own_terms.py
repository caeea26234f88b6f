"""Reads the terms of assignments for particular students."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, bindparam, or_, select
from sqlalchemy.orm import Session, joinedload

from tensortutor.app.courses.models import IS_ACTIVE_STUDENT, Member
from tensortutor.app.grades.assignments.models import Assignment, Extension, OwnTerms, Sitting
from tensortutor.app.grades.assignments.terms import Terms


def with_own_terms(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Adds the fields of OwnTerms to a query that has joined Assignment and Member."""
    for table in (Extension, Sitting):
        theirs = and_(table.assignment_id == Assignment.id, table.member_id == Member.id)
        query = query.outerjoin(table, theirs)
    return query.add_columns(
        *(Member.groups, Member.time_multiplier),
        *(Extension.opens_at, Extension.due_at, Extension.extra_attempts),
        *(Sitting.started_at, Sitting.extra_minutes, Sitting.ended_at),
    )


def pairs(*columns: Any) -> Select[*tuple[Any, ...]]:
    """A row for each assignment and each member of its course, which ends in their OwnTerms."""
    query = select(*columns).join_from(Assignment, Member, Member.course_id == Assignment.course_id)
    return with_own_terms(query)


# Built once, as building a statement costs more than running it, and every page asks for these.
_WITH_MEMBERS = pairs(Assignment, Member)
_WITH_COURSES = _WITH_MEMBERS.options(joinedload(Assignment.course, innerjoin=True))
_OF_STUDENT = _WITH_COURSES.where(Member.user_id == bindparam("user_id"), IS_ACTIVE_STUDENT)
_SAT_BY = _WITH_COURSES.where(
    Member.user_id == bindparam("user_id"), Sitting.started_at.is_not(None)
)
_OF_MEMBER = _WITH_COURSES.where(Member.id == bindparam("member_id"))
_OF_MEMBER_IN_ONE = _OF_MEMBER.where(Assignment.id == bindparam("assignment_id"))

MemberTerms = tuple[Assignment, Member, Terms]


def terms_where(session: Session, *which: ColumnElement[bool]) -> Iterator[MemberTerms]:
    return _read(session, _WITH_MEMBERS.where(*which))


def student_terms(session: Session, user_id: int) -> Iterator[MemberTerms]:
    """In every course in which they are an active student."""
    return _read(session, _OF_STUDENT, user_id=user_id)


def exams_started(session: Session, user_id: int) -> Iterator[MemberTerms]:
    return _read(session, _SAT_BY, user_id=user_id)


def member_terms(session: Session, member: Member) -> Iterator[MemberTerms]:
    return _read(session, _OF_MEMBER, member_id=member.id)


def terms_of(session: Session, assignment: Assignment, member: Member) -> Terms:
    [(*_, terms)] = _read(
        session, _OF_MEMBER_IN_ONE, assignment_id=assignment.id, member_id=member.id
    )
    return terms


def terms_in(
    session: Session, assignment: Assignment, *who: ColumnElement[bool]
) -> dict[int, Terms]:
    """By member id. Most of a class have the same, which are worked out once."""
    rows = session.execute(pairs(Member.id).where(Assignment.id == assignment.id, *who))
    terms = cache(assignment.terms)
    return {member_id: terms(assignment.relevant(OwnTerms(*own))) for member_id, *own in rows}


def class_terms(session: Session, assignment: Assignment) -> Iterator[Terms]:
    """Those of the class, of each group with its own dates, and of each student with their own."""
    yield assignment.terms()
    for group in assignment.group_dates:
        yield assignment.terms_for(group)
    own = or_(Extension.member_id.is_not(None), Sitting.member_id.is_not(None))
    yield from terms_in(session, assignment, IS_ACTIVE_STUDENT, own).values()


def _read(session: Session, query: Select[*tuple[Any, ...]], **ids: int) -> Iterator[MemberTerms]:
    for assignment, member, *own in session.execute(query, ids).all():
        yield assignment, member, assignment.terms(OwnTerms(*own))
