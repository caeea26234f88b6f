"""The combinations of scope and course role that routes ask for."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import Depends, Query

from tensortutor.app.accounts.roles import Scope
from tensortutor.app.core.fields import Id, Text
from tensortutor.app.core.site import Db
from tensortutor.app.courses.access import Access, enter
from tensortutor.app.courses.models import CourseRole
from tensortutor.app.sign_in.permissions import Caller, SignedIn, allow

Group = Annotated[Text, Query(max_length=200, description="Only the students of this group.")]


def in_course(scope: Scope, role: CourseRole = CourseRole.STUDENT) -> Any:
    """For API routes with `{course_id}`: `access: Annotated[Access, in_course(...)]`."""

    def check(course_id: Id, db: Db, caller: Annotated[Caller, allow(scope)]) -> Access:
        access = enter(db, caller.user, course_id, role)
        return replace(access, is_limited_to_course=caller.course_id is not None)

    return Depends(check)


def by_group(rights: Any) -> Any:
    """Adds the filter `group` to a route that lists students."""

    async def narrow(access: Annotated[Access, rights], group: Group = "") -> Access:
        return replace(access, group=group or None)

    return Depends(narrow)


def _on_page(role: CourseRole) -> Any:
    def check(course_id: Id, db: Db, user: SignedIn) -> Access:
        return enter(db, user, course_id, role)

    return Depends(check)


CourseMember = Annotated[Access, by_group(_on_page(CourseRole.STUDENT))]
CourseStaff = Annotated[Access, by_group(_on_page(CourseRole.ASSISTANT))]
CourseInstructor = Annotated[Access, _on_page(CourseRole.INSTRUCTOR)]

ReadsCourse = Annotated[Access, in_course(Scope.COURSES_READ)]
AssistsCourse = Annotated[Access, by_group(in_course(Scope.COURSES_READ, CourseRole.ASSISTANT))]
RunsCourse = Annotated[Access, in_course(Scope.COURSES_WRITE, CourseRole.INSTRUCTOR)]

ReadsOwnGrades = Annotated[Access, by_group(in_course(Scope.GRADES_READ))]
ReadsGrades = Annotated[Access, by_group(in_course(Scope.GRADES_READ, CourseRole.ASSISTANT))]
AdjustsGrades = Annotated[Access, in_course(Scope.GRADES_WRITE, CourseRole.ASSISTANT)]
Regrades = Annotated[Access, in_course(Scope.GRADES_WRITE, CourseRole.INSTRUCTOR)]
Writer = Annotated[Caller, allow(Scope.COURSES_WRITE)]


def check_may_appoint(caller: Caller, role: CourseRole) -> None:
    """Whoever can make someone staff can make themselves staff, with none of their limits."""
    if role is not CourseRole.STUDENT:
        caller.check_scope(Scope.USERS_WRITE)
