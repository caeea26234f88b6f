"""How many grades a change to an assignment would lower. It only reads, so nobody waits for it."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from tensortutor.app.courses.models import IS_ACTIVE_STUDENT, Member
from tensortutor.app.grades.assignments.editing import NOT_ABOUT_GRADES, settings_of
from tensortutor.app.grades.assignments.models import AssignedProblem, Assignment
from tensortutor.app.grades.assignments.schemas import AssignmentChanges
from tensortutor.app.grades.gradebook.computing import GradeInputs
from tensortutor.app.grades.gradebook.models import POINTS, StoredGrade
from tensortutor.app.grades.rubrics.models import HandMark, HandPart


def count_falls(session: Session, assignment: Assignment, changes: AssignmentChanges) -> int:
    """New points for a problem lower nothing, as every grade keeps its share."""
    slugs = changes.problems and {each.problem for each in changes.problems}
    kept = [each for each in assignment.problems if not slugs or each.problem.slug in slugs]
    falls = sum(len(_earned(session, each)) for each in assignment.problems if each not in kept)
    new = {
        name: value
        for name, value in settings_of(changes).items()
        if name not in NOT_ABOUT_GRADES and value != getattr(assignment, name)
    }
    was_due, is_due = assignment.due_at, new.get("due_at")
    # The commonest change, and one under which all work earns at least as much.
    only_later = len(new) == 1 and was_due and is_due and is_due > was_due
    before = {each: _earned(session, each) for each in kept if new and not only_later}
    with session.no_autoflush:
        for name, value in new.items():
            setattr(assignment, name, value)
        for assigned, earned in before.items():
            inputs = GradeInputs(session, [assigned], earned)
            for member_id, points in earned.items():
                falls += inputs.points_on_release(assigned, member_id) < points
        session.expire(assignment)
    return falls


def _earned(session: Session, assigned: AssignedProblem) -> dict[int, float]:
    """The points of each member who has some, or will once their marks are released."""
    stored = select(StoredGrade.member_id, POINTS).join(StoredGrade.member)
    stored = stored.where(StoredGrade.assigned_id == assigned.id, POINTS > 0, IS_ACTIVE_STUDENT)
    earned = dict(session.execute(stored).all())
    if not assigned.assignment.released_at and (
        marked := session.scalars(marked_in(assigned)).all()
    ):
        inputs = GradeInputs(session, [assigned], marked)
        earned |= {each: inputs.points_on_release(assigned, each) for each in marked}
    return {member_id: points for member_id, points in earned.items() if points}


def marked_in(assigned: AssignedProblem) -> Select[int]:
    """The ids of the students who have a mark by hand."""
    marked = select(HandMark.member_id).join(HandPart).join(Member, Member.id == HandMark.member_id)
    return marked.where(HandPart.assigned_id == assigned.id, IS_ACTIVE_STUDENT).distinct()
