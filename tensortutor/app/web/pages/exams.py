from dataclasses import replace

from fastapi import APIRouter, Request, Response

from tensortutor.app.core.database import now
from tensortutor.app.core.fields import Id
from tensortutor.app.core.site import Db
from tensortutor.app.courses.listing import PageNumber, Search, listing
from tensortutor.app.courses.models import Member
from tensortutor.app.grades.assignments.finding import find_assignment
from tensortutor.app.grades.assignments.own_terms import terms_in
from tensortutor.app.grades.gradebook.table import students
from tensortutor.app.web.api.exams import SittingOut
from tensortutor.app.web.course_permissions import CourseStaff
from tensortutor.app.web.pages.in_course import render_in_course

router = APIRouter()


@router.get("/courses/{course_id}/assignments/{assignment_id}/sittings")
def sittings_page(
    request: Request,
    db: Db,
    access: CourseStaff,
    assignment_id: Id,
    q: Search = "",
    page: PageNumber = 1,
) -> Response:
    assignment = find_assignment(db, access, assignment_id)
    listed = listing(db, students(access.cohort, q), page)
    everyone = db.scalars(students(access.cohort).with_only_columns(Member.id)).all()
    terms = terms_in(db, assignment)
    started = [own for each in everyone if (own := terms[each]).clock and own.clock.started_at]
    shown = [SittingOut.of(assignment, each, terms[each.id]) for each in listed.items]
    return render_in_course(
        request,
        db,
        access,
        "exams/sittings.html",
        assignment=assignment,
        sittings=replace(listed, items=shown),
        started=len(started),
        running=sum(each.is_open(now()) for each in started),
        q=q,
    )
