"""The combinations of scope and course role that the API's routes ask for."""

from typing import Annotated

from tensortutor.app.accounts.roles import Scope
from tensortutor.app.courses.access import Access, in_course
from tensortutor.app.courses.models import CourseRole

ReadsCourse = Annotated[Access, in_course(Scope.COURSES_READ)]
AssistsCourse = Annotated[Access, in_course(Scope.COURSES_READ, CourseRole.ASSISTANT)]
RunsCourse = Annotated[Access, in_course(Scope.COURSES_WRITE, CourseRole.INSTRUCTOR)]

ReadsOwnGrades = Annotated[Access, in_course(Scope.GRADES_READ)]
ReadsGrades = Annotated[Access, in_course(Scope.GRADES_READ, CourseRole.ASSISTANT)]
AdjustsGrades = Annotated[Access, in_course(Scope.GRADES_WRITE, CourseRole.ASSISTANT)]
Regrades = Annotated[Access, in_course(Scope.GRADES_WRITE, CourseRole.INSTRUCTOR)]
