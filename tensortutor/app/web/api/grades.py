from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from sqlalchemy import select
from sqlalchemy.orm import contains_eager, selectinload

from tensortutor.app.actions.assignments import override
from tensortutor.app.core.database import now
from tensortutor.app.core.fields import Id, Line, Moment
from tensortutor.app.core.paging import Page, Paging, paginate
from tensortutor.app.core.site import Db
from tensortutor.app.core.spreadsheet import CSV_RESPONSE, csv_download
from tensortutor.app.courses.access import find_member, find_student
from tensortutor.app.courses.listing import Search
from tensortutor.app.courses.models import IS_ACTIVE_STUDENT, Member
from tensortutor.app.courses.rosters.headings import System
from tensortutor.app.courses.rosters.table import FILE_BYTES, read_table
from tensortutor.app.courses.schemas import MemberOut
from tensortutor.app.grades.assignments.finding import find_assigned, find_assignment
from tensortutor.app.grades.assignments.models import AssignedProblem
from tensortutor.app.grades.assignments.own_terms import member_terms
from tensortutor.app.grades.assignments.points import total
from tensortutor.app.grades.gradebook import layouts, table, updates
from tensortutor.app.grades.gradebook.history import Entry, history
from tensortutor.app.grades.gradebook.models import StoredGrade
from tensortutor.app.grades.gradebook.own import find_grade
from tensortutor.app.grades.gradebook.schemas import (
    AssignmentTotal,
    GradebookRow,
    GradeOut,
    OverrideIn,
)
from tensortutor.app.web.course_permissions import AdjustsGrades, ReadsGrades, ReadsOwnGrades
from tensortutor.app.web.uploads import FILE_BODY, Upload

router = APIRouter(prefix="/courses/{course_id}", tags=["Grades"])

_GRADE = "/assignments/{assignment_id}/grades/{member_id}/{slug}"
By = Annotated[table.Grain, Query(description="One column for each assignment, or each problem.")]


@router.get("/grades")
def list_grades(
    db: Db,
    access: ReadsOwnGrades,
    paging: Paging,
    updated_since: Moment | None = None,
    assignment_id: Id | None = None,
    member_id: Id | None = None,
) -> Page[GradeOut]:
    """Oldest change first. A student gets only their own. What was never attempted has no item."""
    query = (
        select(StoredGrade)
        .join(StoredGrade.member)
        .where(IS_ACTIVE_STUDENT, access.cohort.has(StoredGrade.member_id))
        .options(contains_eager(StoredGrade.member))
        .options(selectinload(StoredGrade.assigned).joinedload(AssignedProblem.problem))
    )
    if access.member and not access.is_staff:
        theirs = member_terms(db, access.member)
        shown = [a.id for a, _, t in theirs if t.has_opened(now()) and t.shows_results(now())]
        readable = StoredGrade.assigned.has(AssignedProblem.assignment_id.in_(shown))
        query = query.where(StoredGrade.member == access.member, readable)
    if member_id:
        query = query.where(StoredGrade.member_id == find_member(db, access, member_id).id)
    elif access.is_staff:
        # Only here, or one student's grades would be sought through the whole course's index.
        query = query.where(StoredGrade.course_id == access.course.id)
    if assignment_id:
        problems = find_assignment(db, access, assignment_id).problems
        query = query.where(StoredGrade.assigned_id.in_([assigned.id for assigned in problems]))
    if updated_since:
        query = query.where(StoredGrade.updated_at >= updated_since)
    present = partial(GradeOut.of, done_up_to=updates.done_up_to(db, access.course.id))
    return paginate(db, query, paging, present, StoredGrade.updated_at, StoredGrade.id)


@router.get("/gradebook")
def read_gradebook(
    db: Db, access: ReadsGrades, paging: Paging, q: Search = "", assignment_id: Id | None = None
) -> Page[GradebookRow]:
    """Every student by name, with their points on every problem."""
    assignments = table.chosen_assignments(db, access, assignment_id)
    query = table.students(access.cohort, q)
    page = paginate(db, query, paging, MemberOut.model_validate, Member.sort_key, Member.id)
    marks = table.shown_grades(db, [member.id for member in page.items])
    done_up_to = updates.done_up_to(db, access.course.id)
    columns = [
        (each.id, each.points, {assigned.problem.slug: assigned.id for assigned in each.problems})
        for each in assignments
    ]

    def row(member: MemberOut) -> GradebookRow:
        totals = []
        for at, out_of, problems in columns:
            found = {slug: marks.get((member.id, key)) for slug, key in problems.items()}
            earned = {slug: mark.points if mark else None for slug, mark in found.items()}
            points = total(earned.values())
            totals.append(
                AssignmentTotal(assignment_id=at, points=points, out_of=out_of, problems=earned)
            )
        overall = total(each.points for each in totals)
        return GradebookRow(
            member=member,
            points=overall,
            assignments=totals,
            updating=done_up_to is not None and member.id > done_up_to,
        )

    return Page(items=[row(member) for member in page.items], next=page.next)


@router.get("/gradebook/export", response_class=Response, responses=CSV_RESPONSE)
def export_gradebook(
    db: Db,
    access: ReadsGrades,
    layout: System = "plain",
    by: By = "assignment",
    assignment_id: Id | None = None,
    identify_by: layouts.MoodleKey | None = None,
) -> Response:
    """CSV, in a plain layout or the one that a learning management system imports.

    Moodle's has only those with the detail `identify_by`: by default, the one that most have.
    """
    assignments = table.chosen_assignments(db, access, assignment_id)
    updates.require_current(db, access.course.id)
    sheet = table.sheet_of(db, access.cohort, assignments, by)
    return csv_download(
        layouts.rows_for(layout, sheet, identify_by), f"grades-{access.course.id}-{layout}"
    )


@router.post(
    "/gradebook/export/blackboard",
    response_class=Response,
    responses=CSV_RESPONSE,
    openapi_extra=FILE_BODY,
    max_body_size=FILE_BYTES,
)
def fill_blackboard_download(
    db: Db,
    access: ReadsGrades,
    download: Upload,
    encoding: Line = "",
    by: By = "assignment",
    assignment_id: Id | None = None,
) -> Response:
    """Send a Grade Center download, and get it back with the columns of the same titles filled."""
    assignments = table.chosen_assignments(db, access, assignment_id)
    updates.require_current(db, access.course.id)
    sheet = table.sheet_of(db, access.cohort, assignments, by)
    rows = layouts.fill_blackboard(read_table(download, encoding), sheet)
    return csv_download(rows, f"grades-{access.course.id}-blackboard")


@router.get(_GRADE + "/submissions")
def list_counted_submissions(
    db: Db, access: ReadsOwnGrades, assignment_id: Id, member_id: Id, slug: str
) -> Page[Entry]:
    """The submissions behind one grade and what each earns, newest first, all on one page."""
    assignment = find_assignment(db, access, assignment_id)
    student = find_student(db, access, member_id)
    own, item = find_grade(db, access, assignment, student, slug)
    return Page(items=history(db, own, item.grade), next=None)


@router.put(_GRADE + "/override")
def override_grade(
    db: Db, access: AdjustsGrades, assignment_id: Id, member_id: Id, slug: str, details: OverrideIn
) -> GradeOut:
    """It stands whatever is submitted or regraded later, and goes into the audit log."""
    assigned = find_assigned(find_assignment(db, access, assignment_id), slug)
    student = find_student(db, access, member_id)
    override(db, access, assigned, student, details)
    db.commit()
    stored = select(StoredGrade).filter_by(assigned_id=assigned.id, member_id=student.id)
    return GradeOut.of(db.scalars(stored).one())


@router.delete(_GRADE + "/override", status_code=204)
def remove_grade_override(
    db: Db, access: AdjustsGrades, assignment_id: Id, member_id: Id, slug: str
) -> None:
    assigned = find_assigned(find_assignment(db, access, assignment_id), slug)
    override(db, access, assigned, find_student(db, access, member_id), None)
    db.commit()
