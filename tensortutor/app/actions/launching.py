"""What a verified launch does here: it brings the course, its people and the link up to date."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from tensortutor.app.actions.assignments import update_assignment, update_student
from tensortutor.app.actions.grades import update_members
from tensortutor.app.core.database import now
from tensortutor.app.core.errors import Forbidden
from tensortutor.app.core.fields import Moment
from tensortutor.app.core.outbox.models import Delivery
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.models import CourseRole, Member
from tensortutor.app.courses.times import NO_DATE_YET, shown
from tensortutor.app.grades.assignments.editing import restore_assignment
from tensortutor.app.grades.assignments.models import Assignment, Extension
from tensortutor.app.grades.assignments.own_terms import terms_of
from tensortutor.app.grades.gradebook.storing import lock_members
from tensortutor.app.grades.visibility import find_problem
from tensortutor.app.integrations.campus.identities import identity_of
from tensortutor.app.integrations.campus.providers import active_provider
from tensortutor.app.integrations.lti import people, roster, scores
from tensortutor.app.integrations.lti.claims import Launch, Titled
from tensortutor.app.integrations.lti.contexts import context_for
from tensortutor.app.integrations.lti.exercises import assignment_for
from tensortutor.app.integrations.lti.listed import ListedStudents
from tensortutor.app.integrations.lti.models import Context, Link, Platform
from tensortutor.app.integrations.lti.rights import enter_by_lms
from tensortutor.app.integrations.lti.vocabulary import SCORE_SCOPE
from tensortutor.app.integrations.webhooks.announcing import announce_assignment

_MOMENT = TypeAdapter(Moment)
# People to a transaction, so that submissions wait for none of them for long.
BATCH = 100


@dataclass(frozen=True)
class Arrival:
    context: Context
    member: Member
    access: Access


def arrive(session: Session, platform: Platform, launch: Launch) -> Arrival:
    if launch.role is None:
        raise Forbidden(
            "TensorTutor opens for this course's students, assistants and teachers, and your LMS "
            "gives you none of those roles in it.",
            code="no-course-role",
        )
    context, began = context_for(session, platform, launch), now()
    was_staff = people.is_staff(session, context, launch.subject)
    [seat], changed = people.admit(session, context, [launch], began)
    update_members(session, changed)
    member, user = seat.member, seat.member.user
    if user is None or not user.active:
        raise Forbidden("Your account here is switched off.", code="switched-off")
    if context.course.archived_at and member.created_at >= began:
        raise Forbidden("This course has ended, and nobody can join it.", code="archived")
    # Moodle's staff keep their id when they switch role. The roster tells that from a demotion.
    if was_staff and member.role is CourseRole.STUDENT:
        context.roster_asked_at = None
    seat.launched_at = now()
    roster.ask_if_stale(session, context)
    return Arrival(context, member, enter_by_lms(session, user, context))


def should_link(session: Session, arrival: Arrival, launch: Launch) -> bool:
    """Whether they seem to be in this course by campus sign-on too."""
    provider, user = active_provider(session), arrival.access.user
    if provider is None or user.exam_id or identity_of(session, provider, user):
        return False
    alike = ListedStudents(session, arrival.context.course_id).accounts_of(launch)
    return any(each.user and identity_of(session, provider, each.user) for each in alike)


def sync_roster(session: Session, delivery: Delivery) -> None:
    """Nothing changes until the last page is in: only a whole roster shows who has left."""
    context, began = session.get_one(Context, delivery.course_id), now()
    if context.roster_url is None or context.course.archived_at:
        return
    listed = roster.read_roster(session, context, context.roster_url)
    present = list(listed.values())
    for start in range(0, len(present), BATCH):
        batch = present[start : start + BATCH]
        _, changed = people.admit(session, context, batch, began, from_roster=True)
        update_members(session, changed)
        session.commit()
    roster.drop_absent(session, context, listed, began)


def open_link(session: Session, arrival: Arrival, launch: Launch) -> str:
    """The path of what the link opens. Without an exercise, that is the course."""
    access, exercise = arrival.access, launch.custom.get("exercise", "")[:200]
    if not exercise or launch.link is None:
        return access.path
    if exercise.startswith("practice/"):
        problem = find_problem(session, access.user, exercise.split("/")[1])
        return f"/problems/{problem.slug}"
    link = _bind(session, arrival, launch, launch.link, exercise)
    assignment = link.assignment
    is_waiting = assignment.opens_at == NO_DATE_YET
    if access.role is CourseRole.STUDENT:
        _follow_due_date(session, assignment, arrival.member, launch.custom.get("due_at"))
        scores.retry_refused(session, link, arrival.member)
        terms = terms_of(session, assignment, arrival.member)
        if not terms.has_opened(now()):
            # The link, its column and their place are worth keeping all the same.
            session.commit()
            opens = shown(terms.opens_at, access.course.zone)
            when = "once your instructor has set its dates" if is_waiting else opens
            raise Forbidden(f"This assignment opens {when}. Come back then.", code="not-open")
    has_more_to_say = assignment.instructions or assignment.exam or is_waiting
    if len(assignment.problems) == 1 and not has_more_to_say:
        return assignment.problems[0].path
    return assignment.path


def _bind(session: Session, arrival: Arrival, launch: Launch, named: Titled, exercise: str) -> Link:
    context = arrival.context
    link = session.scalar(select(Link).filter_by(course_id=context.course_id, lms_id=named.id))
    before = link and (link.assignment_id, link.column_url, link.takes_scores)
    if link is None or link.exercise != exercise:
        assignment = assignment_for(session, context, arrival.access, launch, exercise)
        update_assignment(session, assignment)
        link = link or Link(context=context, lms_id=named.id, title=assignment.title)
        link.exercise, link.assignment = exercise, assignment
        session.add(link)
    if link.assignment.deleted_at:
        # Or new scores would replace those that the column holds.
        restore_assignment(session, link.assignment)
        people.note(session, context.course_id, f"Restored {link.assignment.title}.")
        announce_assignment(session, link.assignment)
        update_assignment(session, link.assignment)
    service = launch.grades
    link.title = named.title or link.assignment.title
    link.scopes, link.columns_url = service.scope, service.lineitems
    if service.lineitem:
        link.column_url, link.column_lost = service.lineitem, False
    link.takes_scores = SCORE_SCOPE in service.scope and bool(link.column_url or link.columns_url)
    session.flush()
    if before != (link.assignment_id, link.column_url, link.takes_scores):
        scores.send_all(session, link.course_id, id=link.id)
    return link


def _follow_due_date(
    session: Session, assignment: Assignment, member: Member, text: str | None
) -> None:
    """A student whom Canvas gives more time gets it here too. Nobody ever gets less."""
    try:
        due_at: datetime = _MOMENT.validate_python(text)
    except ValidationError:
        return
    own_due_at = terms_of(session, assignment, member).due_at
    if own_due_at is None or (due_at - own_due_at).total_seconds() < 60:
        # Canvas rounds a due time up to the end of its minute.
        return
    if assignment.due_at and abs((due_at - assignment.due_at).total_seconds()) < 60:
        # Canvas repeats the time that it got from us, and knows nothing of a group's sooner one.
        return
    lock_members(session, member.course_id, [member.id])
    session.merge(
        Extension(
            assignment_id=assignment.id, member_id=member.id, due_at=due_at, late_days_from=None
        )
    )
    summary = f"{assignment.title}: due {shown(due_at, assignment.course.zone)}."
    people.note(session, member.course_id, summary, member)
    update_student(session, assignment, member)
