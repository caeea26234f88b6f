"""Making one member of two. Where both have an account, one gets all the other's course work."""

from sqlalchemy import ColumnElement, and_, exists, func, or_, select, true, update
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.actions import courses
from tensortutor.app.actions.extension_joining import join_extensions
from tensortutor.app.actions.grades import update_members
from tensortutor.app.core.database import lock
from tensortutor.app.core.errors import Conflict, Invalid
from tensortutor.app.courses import audit, joining
from tensortutor.app.courses.access import Access, find_student
from tensortutor.app.courses.matches import CheckedMatch
from tensortutor.app.courses.models import CourseRole, Member
from tensortutor.app.grades.assignments.extensions import held_or_new
from tensortutor.app.grades.assignments.models import (
    AssignedProblem,
    Assignment,
    Sitting,
    SolutionRead,
)
from tensortutor.app.grades.gradebook.computing import GradeInputs
from tensortutor.app.grades.gradebook.overrides import carry_over
from tensortutor.app.grades.gradebook.storing import assigned_in, lock_members
from tensortutor.app.grades.questions.models import Message, Question
from tensortutor.app.grades.rubrics.models import HandMark, HandPart
from tensortutor.app.integrations.lti.models import Seat
from tensortutor.app.learning.drafts import back_up
from tensortutor.app.learning.models import Draft
from tensortutor.app.problems.models import Problem
from tensortutor.app.problems.owners import owned_by
from tensortutor.app.submissions.models import Status, Submission
from tensortutor.app.submissions.weights import keep_for_good, share_uploads, weights_of


class GradesBefore:
    """Of one person's members in a course. Make it before any work moves."""

    def __init__(self, session: Session, *members: Member) -> None:
        self._session, self._ids = session, [each.id for each in members]
        lock_members(session, members[0].course_id, self._ids)
        self.problems = assigned_in(session, members[0].course_id)
        self._inputs = GradeInputs(session, self.problems, self._ids)

    def attempts_spent(self, assigned: AssignedProblem) -> int:
        return sum(
            earning.counts and not earning.work.is_free
            for at in self._ids
            for earning in self._inputs.grade(assigned, at).earnings
        )

    def fallen(self, member: Member) -> str | None:
        """The name of a problem for which they now have less than the best of these."""
        after = GradeInputs(self._session, self.problems, [member.id])
        for assigned in self.problems:
            best = max(self._inputs.points_on_release(assigned, at) for at in self._ids)
            points = after.points_on_release(assigned, member.id)
            if assigned.removed_at is None and points < best:
                return f"{assigned.title} in {assigned.assignment.title}"
        return None


class MemberPair:
    """Two members of a course. Make it before any work moves, as it reads the grades to keep."""

    def __init__(self, session: Session, kept: Member, other: Member) -> None:
        self._session, self.kept, self.other = session, kept, other
        self._before = GradesBefore(session, kept, other)

    def merge(self) -> None:
        """Once the work of both is one account's."""
        session, kept, other = self._session, self.kept, self.other
        _check_marked_once(session, kept, other)
        _move_sittings(session, kept, other)
        _move_questions(session, kept, other)
        join_extensions(session, kept, other)
        _keep_attempts(session, self._before, kept)
        carry_over(session, other, kept)
        joining.merge(session, kept, other)
        session.flush()
        if fallen := self._before.fallen(kept):
            raise Conflict(
                f"Matching them would lower a grade for {fallen}. "
                "Override it alike for both, and match them again."
            )


def confirm_match(session: Session, access: Access, match: CheckedMatch) -> None:
    lock(session, access.course)
    member, place = (find_student(session, access, at) for at in (match.member_id, match.place_id))
    if member.user is None or place.user is None:
        courses.confirm_match(session, access, match)
        return
    if member is place or not (member.self_declared and member.active and place.active):
        raise Conflict("Match someone who joined by code with another student of the course.")
    if match.keep_id not in (None, member.id, place.id):
        raise Invalid("Keep one of the two members that are being matched.")
    kept, other = (member, place) if match.keep_id == member.id else (place, member)
    _merge_accounts(session, access, kept, other)


def _merge_accounts(session: Session, access: Access, kept: Member, other: Member) -> None:
    keeper, giver = (session.get_one(User, each.user_id) for each in (kept, other))
    for user in sorted((keeper, giver), key=lambda user: user.id):
        lock(session, user)
    pair = MemberPair(session, kept, other)
    _check_may_leave(session, other, giver)
    move_work(session, giver, keeper, access.course.id)
    pair.merge()
    summary = "Matched with their second account, whose work here is now this one's."
    audit.record(session, access, "member", summary, member_id=kept.id)
    update_members(session, [kept])


def _check_may_leave(session: Session, member: Member, user: User) -> None:
    elsewhere = exists().where(
        Member.user_id == user.id, Member.id != member.id, Member.role == CourseRole.STUDENT
    )
    if session.scalar(select(elsewhere)):
        raise Conflict(
            f"The account {user.username} is a student in another course too, where its work may "
            "count. Keep that account instead, or drop one of the two and override the grades."
        )
    if member.external_id or session.get(Seat, member.id):
        raise Conflict(f"Your LMS signs them in as {user.username}. Keep that account instead.")
    check_nothing_queued(session, user)


def check_nothing_queued(session: Session, user: User) -> None:
    queued = exists().where(Submission.user_id == user.id, Submission.status == Status.QUEUED)
    if session.scalar(select(queued)):
        raise Conflict("Some of the work is being graded. Try again in a moment.")


def _check_marked_once(session: Session, kept: Member, other: Member) -> None:
    parts = select(HandMark.part_id).filter_by(member_id=kept.id).correlate(None)
    twice = select(HandPart).join(HandMark).where(HandMark.member_id == other.id)
    if part := session.scalar(twice.where(HandPart.id.in_(parts), ~HandPart.removed)):
        raise Conflict(
            f"Both have a mark for {part.title} in {part.assigned.assignment.title}, and only one "
            "can stay. Drop one of the two instead, and override any grade that it should bring."
        )


def _move_questions(session: Session, kept: Member, other: Member) -> None:
    for question in session.scalars(select(Question).filter_by(member_id=other.id)).all():
        same = select(Question).filter_by(member_id=kept.id, assigned_id=question.assigned_id)
        if own := session.scalar(same):
            own.is_open |= question.is_open
            moved = update(Message).filter_by(question_id=question.id).values(question_id=own.id)
            session.execute(moved)
        else:
            question.member = kept


def _move_sittings(session: Session, kept: Member, other: Member) -> None:
    either = Sitting.member_id.in_((kept.id, other.id))
    sittings = session.scalars(select(Sitting).where(either)).all()
    if any(sitting.ended_at is None for sitting in sittings):
        raise Conflict("One of them is sitting an exam. Match them once it has ended.")
    sat = [sitting.assignment for sitting in sittings]
    if twice := next((exam for exam in sat if sat.count(exam) > 1), None):
        raise Conflict(
            f"Both accounts sat {twice.title}, and only one sitting can count. "
            "Drop one of the two instead, and override any grade that it should bring."
        )
    for sitting in sittings:
        sitting.member = kept


def move_work(session: Session, giver: User, keeper: User, course_id: int | None = None) -> None:
    """With a course, practice on problems that are none of its business stays where it is."""
    problem_ids = select(Problem.id).where(_is_used_in(course_id) if course_id else true())
    theirs = and_(Submission.user_id == giver.id, Submission.problem_id.in_(problem_ids))
    for code in session.scalars(select(Submission.code).where(theirs)).all():
        keep_for_good(session, keeper, weights_of(session, code))
    # With its course named, it counts in no other that the kept account is in.
    moved = (
        update(Submission)
        .where(theirs)
        .values(
            user_id=keeper.id,
            submitted_by_id=func.coalesce(
                Submission.submitted_by_id, giver.id if course_id else None
            ),
            course_id=func.coalesce(Submission.course_id, course_id),
            idempotency_key=None,
        )
    )
    session.execute(moved)
    for read in session.scalars(select(SolutionRead).filter_by(user_id=giver.id)).all():
        session.merge(SolutionRead(user_id=keeper.id, problem_id=read.problem_id))
    drafts = select(Draft).where(Draft.user_id == giver.id, Draft.problem_id.in_(problem_ids))
    for draft in session.scalars(drafts).all():
        share_uploads(session, giver, keeper, draft.code)
        if session.get(Draft, (keeper.id, draft.problem_id)) is None:
            draft.user_id = keeper.id
        elif draft.code.strip():
            back_up(session, keeper, session.get_one(Problem, draft.problem_id), draft.code)


def _is_used_in(course_id: int) -> ColumnElement[bool]:
    held = select(AssignedProblem.problem_id).join(Assignment).filter_by(course_id=course_id)
    return or_(owned_by([course_id]), Problem.id.in_(held))


def _keep_attempts(session: Session, before: GradesBefore, kept: Member) -> None:
    """Enough for all that counted to go on counting."""
    for assigned in before.problems:
        limit = assigned.assignment.attempt_limit
        if limit and (over := before.attempts_spent(assigned) - limit) > 0:
            extension = held_or_new(session, assigned.assignment_id, kept)
            extension.extra_attempts = max(extension.extra_attempts, over)
            session.add(extension)
            session.flush()
