"""Whose grades a regrade would change. Applying it reads the same answer."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, and_, or_, select
from sqlalchemy.orm import Session, aliased

from tensortutor.app.assignments.credit import best_credit
from tensortutor.app.courses.listing import people
from tensortutor.app.courses.models import LABEL, Member
from tensortutor.app.gradebook.attempts import IN_FORCE, SCORE, load_attempts
from tensortutor.app.gradebook.computing import assigned_in, terms_for
from tensortutor.app.gradebook.models import Grade
from tensortutor.app.regrades.models import Regrade, Rescore
from tensortutor.app.submissions.models import Status, Submission


@dataclass(frozen=True)
class Change:
    """In what the submissions earn. An override stands whatever they earn."""

    member_id: int
    name: str
    assignment_id: int
    assignment: str
    before: float | None
    after: float | None
    out_of: float
    overridden: bool

    @property
    def is_lower(self) -> bool:
        return (self.after or 0) < (self.before or 0)


def differing(regrade: Regrade, allow_lower: bool) -> Select[Any, Any, Any]:
    """Each submission whose new score would replace the one that counts now."""
    new = aliased(Rescore)
    return (
        select(new.submission_id, new.score, Member.id.label("member_id"))
        .join(Submission, Submission.id == new.submission_id)
        .join(Member, and_(Member.user_id == Submission.user_id, Member.course_id == new.course_id))
        .outerjoin(Rescore, IN_FORCE)
        .where(new.regrade_id == regrade.id, new.score.is_not(None))
        # One that is still queued has no score yet to be protected from a lower one.
        .where(Submission.status != Status.QUEUED)
        .where(or_(SCORE.is_(None), new.score != SCORE if allow_lower else new.score > SCORE))
    )


def changes_of(session: Session, regrade: Regrade, allow_lower: bool) -> list[Change]:
    """By assignment, and then by name."""
    differences = session.execute(differing(regrade, allow_lower)).all()
    if not differences:
        return []
    scores = {submission_id: score for submission_id, score, _ in differences}
    affected = {member_id for _, _, member_id in differences}
    who = Member.course_id == regrade.course_id
    attempts, terms_of = load_attempts(session, who, [regrade.problem_id]), terms_for(session, who)
    names = session.execute(people(regrade.course_id).with_only_columns(Member.id, LABEL)).all()
    changes = []
    for assigned in assigned_in(session, regrade.course_id, problem_id=regrade.problem_id):
        assignment, worth = assigned.assignment, assigned.points
        overrides = Grade.assigned_id == assigned.id, Grade.override.is_not(None)
        overridden = set(session.scalars(select(Grade.member_id).where(*overrides)))
        for member_id, name in (each for each in names if each[0] in affected):
            old = attempts.get((member_id, regrade.problem_id), [])
            new = [each._replace(score=scores.get(each.submission_id, each.score)) for each in old]
            terms = terms_of(assignment, member_id)
            before, after = (best_credit(each, terms, worth).points for each in (old, new))
            if before != after:
                place = member_id, name, assignment.id, assignment.title
                changes.append(Change(*place, before, after, worth, member_id in overridden))
    return changes
