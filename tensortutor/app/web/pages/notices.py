"""What a coding problem's page and a worksheet's both show above the statement."""

from typing import Any

from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.accounts.roles import Role
from tensortutor.app.grades.gradebook.own import AssignmentGrades, own_grades_on
from tensortutor.app.grades.intake import Origin
from tensortutor.app.grades.visibility import holds, may_edit, may_read_files
from tensortutor.app.insight.explanations import explaining_courses
from tensortutor.app.problems.models import Problem


def origin_of(user: User, assigned_in: list[AssignmentGrades], assignment_id: int | None) -> Origin:
    """A link that a classmate or an earlier term left behind still opens the problem."""
    assignment_id = user.exam_id or assignment_id
    is_theirs = any(own.assignment.id == assignment_id for own in assigned_in)
    return Origin(assignment_id=assignment_id if is_theirs else None)


def problem_notices(
    session: Session, user: User, problem: Problem, assignment_id: int | None
) -> dict[str, Any]:
    assigned_in = own_grades_on(session, user, problem)
    return {
        "assigned_in": assigned_in,
        "assignment_id": origin_of(user, assigned_in, assignment_id).assignment_id,
        "has_explanations": bool(explaining_courses(session, user, problem)),
        "authoring_action": _authoring_action(session, user, problem),
    }


def _authoring_action(session: Session, user: User, problem: Problem) -> str:
    """Either edit, copy or nothing. A student's page asks the database nothing."""
    if not user.role.covers(Role.INSTRUCTOR):
        return ""
    if holds(session, problem, may_edit(user)):
        return "edit"
    return "copy" if holds(session, problem, may_read_files(user)) else ""
