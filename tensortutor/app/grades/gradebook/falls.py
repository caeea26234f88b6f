"""How many grades a change to an assignment would lower. It only reads, so nobody waits for it."""

from datetime import datetime

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from tensortutor.app.courses.models import IS_ACTIVE_STUDENT, Member
from tensortutor.app.grades.assignments.editing import NOT_ABOUT_GRADES, settings_of
from tensortutor.app.grades.assignments.models import AssignedProblem, Assignment
from tensortutor.app.grades.assignments.schemas import AssignmentChanges
from tensortutor.app.grades.gradebook.computing import GradeInputs
from tensortutor.app.grades.gradebook.models import POINTS, StoredGrade
from tensortutor.app.grades.rubrics.models import HandMark, HandPart
from tensortutor.app.submissions.models import Submission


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
    # The commonest change. Work from before the new deadline earns at least as much as it did.
    after = new.get("due_at") if len(new) == 1 and not assignment.exam else None
    before = {each: _earned(session, each, after) for each in kept if new}
    with session.no_autoflush:
        for name, value in new.items():
            setattr(assignment, name, value)
        for assigned, earned in before.items():
            inputs = GradeInputs(session, [assigned], earned)
            for member_id, points in earned.items():
                falls += inputs.points_on_release(assigned, member_id) < points
        session.expire(assignment)
    return falls


def _earned(
    session: Session, assigned: AssignedProblem, after: datetime | None = None
) -> dict[int, float]:
    """The points of each member who has some, or will once their marks are released.

    With `after`, only of those who sent work after then.
    """
    senders = select(Submission.user_id).filter_by(problem_id=assigned.problem_id)
    who = [Member.user_id.in_(senders.where(Submission.received_at > after))] if after else []
    stored = select(StoredGrade.member_id, POINTS).join(StoredGrade.member)
    stored = stored.where(StoredGrade.assigned_id == assigned.id, POINTS > 0, IS_ACTIVE_STUDENT)
    earned = dict(session.execute(stored.where(*who)).all())
    if not assigned.assignment.released_at and (
        marked := session.scalars(marked_in(assigned).where(*who)).all()
    ):
        inputs = GradeInputs(session, [assigned], marked)
        earned |= {each: inputs.points_on_release(assigned, each) for each in marked}
    return {member_id: points for member_id, points in earned.items() if points}


def marked_in(assigned: AssignedProblem) -> Select[int]:
    """The ids of the students who have a mark by hand."""
    marked = select(HandMark.member_id).join(HandPart).join(Member, Member.id == HandMark.member_id)
    return marked.where(HandPart.assigned_id == assigned.id, IS_ACTIVE_STUDENT).distinct()
