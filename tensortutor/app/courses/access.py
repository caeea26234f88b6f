"""Who may do what in a course. Rights come from active membership; an admin has them all."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, and_, select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core.errors import Forbidden, NotFound
from tensortutor.app.courses.groups import Cohort
from tensortutor.app.courses.models import Course, CourseRole, Member


@dataclass(frozen=True)
class Access:
    """Someone's rights in one course. An admin may have no `member`."""

    course: Course
    user: User
    role: CourseRole
    member: Member | None
    # Their token or LMS launch is for this course, so their others are out of reach.
    is_limited_to_course: bool = False
    # The one group that they have asked to see.
    group: str | None = None

    @property
    def reach(self) -> Cohort:
        """Everyone, but for an assistant who is confined to their groups."""
        own = self.member if self.role is CourseRole.ASSISTANT else None
        return Cohort(self.course.id, own.groups if own and own.is_confined else None)

    @property
    def cohort(self) -> Cohort:
        """Those within their reach whom they have asked to see."""
        reach = self.reach
        if self.group is None:
            return reach
        return reach._replace(
            groups=[self.group] if reach.groups is None or self.group in reach.groups else []
        )

    @property
    def is_staff(self) -> bool:
        return self.role.covers(CourseRole.ASSISTANT)

    @property
    def is_instructor(self) -> bool:
        return self.role is CourseRole.INSTRUCTOR

    @property
    def path(self) -> str:
        return f"/courses/{self.course.id}"

    def require(self, role: CourseRole) -> None:
        if not self.role.covers(role):
            who = "instructors" if role is CourseRole.INSTRUCTOR else "staff"
            raise Forbidden(f"Only this course's {who} can do that.")


def enter(
    session: Session, user: User, course_id: int, role: CourseRole = CourseRole.STUDENT
) -> Access:
    """To an outsider, the course does not exist."""
    found = session.execute(courses_with_member(user).where(Course.id == course_id)).first()
    if found is None:
        raise NotFound("There is no such course, or you are not in it.")
    access = access_of(user, *found)
    access.require(role)
    return access


def courses_with_member(user: User) -> Select[Any, Any]:
    """Each course that the user can enter, with their place in it, for `access_of`."""
    own = and_(Member.course_id == Course.id, Member.user_id == user.id, Member.active)
    return select(Course, Member).join(Member, own, isouter=user.is_admin)


def access_of(user: User, course: Course, member: Member | None) -> Access:
    role = CourseRole.INSTRUCTOR if member is None or user.is_admin else member.role
    return Access(course, user, role, member)


def course_ids(user: User, role: CourseRole = CourseRole.STUDENT) -> Select[Any]:
    """The courses in which the user has at least this role, for `.in_()`."""
    if user.is_admin:
        return select(Course.id).correlate(None)
    roles = [each for each in CourseRole if each.covers(role)]
    query = select(Member.course_id).correlate(None)
    return query.where(Member.user_id == user.id, Member.active, Member.role.in_(roles))


def find_member(session: Session, access: Access, member_id: int) -> Member:
    """Staff find anyone within their reach, and a student only themselves."""
    member = session.get(Member, member_id)
    groups = access.reach.groups
    in_reach = groups is None or bool(member and set(groups) & set(member.groups))
    may_see = (access.is_staff and in_reach) or member is access.member
    if member is None or member.course_id != access.course.id or not may_see:
        raise NotFound("This course has no such member.")
    return member


def find_student(session: Session, access: Access, member_id: int) -> Member:
    member = find_member(session, access, member_id)
    if member.role is not CourseRole.STUDENT:
        raise NotFound("This member is not a student, and has no grades.")
    return member
