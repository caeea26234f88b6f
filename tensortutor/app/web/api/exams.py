from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tensortutor.app.accounts.roles import Scope
from tensortutor.app.actions import exams
from tensortutor.app.core.database import now
from tensortutor.app.core.errors import Conflict, Forbidden, NotFound
from tensortutor.app.core.fields import Id, Input, Line
from tensortutor.app.core.paging import Page
from tensortutor.app.core.site import Db
from tensortutor.app.courses.access import Access, find_student
from tensortutor.app.courses.models import Member
from tensortutor.app.grades.assignments.finding import find_assignment
from tensortutor.app.grades.assignments.models import Assignment, Sitting
from tensortutor.app.grades.assignments.own_terms import terms_in, terms_of
from tensortutor.app.grades.assignments.terms import Terms
from tensortutor.app.grades.exams import current_exam
from tensortutor.app.grades.gradebook.table import students
from tensortutor.app.sign_in.permissions import during_exam
from tensortutor.app.web.course_permissions import AdjustsGrades, ReadsGrades, Regrades, in_course
from tensortutor.app.web.dependencies import Queue, Reader

router = APIRouter(tags=["Exams"])

_ONE = "/courses/{course_id}/assignments/{assignment_id}"
Sits = Annotated[Access, in_course(Scope.SUBMISSIONS_WRITE)]


class Start(Input):
    code: Line | None = Field(default=None, description="The access code, if it has one.")


class MoreTime(Input):
    minutes: float = Field(gt=0, le=1440, examples=[10])
    member_id: Id | None = Field(
        default=None, description="Null is all who are sitting it now.", examples=[None]
    )


class TimeAdded(BaseModel):
    students: int = Field(examples=[300])


class SittingOut(BaseModel):
    course_id: int
    assignment_id: int
    member_id: int
    name: str = Field(examples=["Sample Student 07"])
    started_at: datetime | None
    ends_at: datetime | None
    seconds_left: float = Field(description="By the server's clock. 0 unless it is running.")

    @classmethod
    def of(cls, assignment: Assignment, member: Member, terms: Terms) -> Self:
        started_at, at = terms.clock.started_at if terms.clock else None, now()
        ends_at = terms.closes_at if started_at else None
        return cls(
            course_id=assignment.course_id,
            assignment_id=assignment.id,
            member_id=member.id,
            name=member.label,
            started_at=started_at,
            ends_at=ends_at,
            seconds_left=max(0, (ends_at - at).total_seconds()) if ends_at else 0,
        )


@router.post(_ONE + "/start")
@during_exam
def start_exam(db: Db, access: Sits, assignment_id: Id, body: Start | None = None) -> SittingOut:
    """Start your clock. Until it ends, you reach only this exam. Starting again changes nothing."""
    assignment, member = find_assignment(db, access, assignment_id), _student(access)
    exams.start(db, assignment, member, access.user, (body and body.code) or "")
    db.commit()
    return SittingOut.of(assignment, member, terms_of(db, assignment, member))


@router.post(_ONE + "/finish")
@during_exam
def finish_exam(db: Db, queue: Queue, access: Sits, assignment_id: Id) -> SittingOut:
    """Hand in early. Your drafts are submitted, as they are when time ends."""
    assignment, member = find_assignment(db, access, assignment_id), _student(access)
    if db.get(Sitting, (assignment.id, member.id)) is None:
        raise Conflict("You have not started this as an exam.", code="no-exam")
    queue.commit_and_enqueue(db, exams.collect(db, assignment, member, early=True))
    return SittingOut.of(assignment, member, terms_of(db, assignment, member))


@router.get("/exam")
@during_exam
def read_running_exam(db: Db, caller: Reader) -> SittingOut:
    """The exam that you are sitting, with the time left."""
    exam = current_exam(db, caller.user)
    if exam is None or caller.course_id not in (None, exam[0].course_id):
        raise NotFound("You are not sitting an exam.", code="no-exam")
    return SittingOut.of(*exam)


@router.get(_ONE + "/sittings")
def list_sittings(db: Db, access: ReadsGrades, assignment_id: Id) -> Page[SittingOut]:
    """Every student by name, with when they started if they have, all on one page."""
    assignment = find_assignment(db, access, assignment_id)
    members = db.scalars(students(access.cohort)).all()
    terms = terms_in(db, assignment)
    return Page(
        items=[SittingOut.of(assignment, each, terms[each.id]) for each in members], next=None
    )


@router.post(_ONE + "/extra-time")
def add_exam_time(db: Db, access: AdjustsGrades, assignment_id: Id, more: MoreTime) -> TimeAdded:
    """It may go past the close. For one student whose exam has ended, it goes on from now."""
    assignment = find_assignment(db, access, assignment_id)
    member = find_student(db, access, more.member_id) if more.member_id else None
    count = exams.add_time(db, access, assignment, more.minutes, member)
    db.commit()
    return TimeAdded(students=count)


@router.post(_ONE + "/release", status_code=204)
def release_results(db: Db, access: Regrades, assignment_id: Id) -> None:
    """Show an exam's results, and marks given by hand. Whoever has yet to finish waits for that."""
    exams.release(db, access, find_assignment(db, access, assignment_id), True)
    db.commit()


@router.delete(_ONE + "/release", status_code=204)
def hide_results(db: Db, access: Regrades, assignment_id: Id) -> None:
    """Take a release back. An exam's scores that an LMS has received stay there."""
    exams.release(db, access, find_assignment(db, access, assignment_id), False)
    db.commit()


def _student(access: Access) -> Member:
    if access.member is None or access.is_staff:
        raise Forbidden("Only students sit an exam. Staff can open its problems at any time.")
    return access.member
