from itertools import groupby
from operator import attrgetter

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from tensortutor.app.core import markdown
from tensortutor.app.core.database import count_of, now
from tensortutor.app.core.fields import Id
from tensortutor.app.core.rendering import render
from tensortutor.app.core.site import Db
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.listing import PageNumber, listing
from tensortutor.app.courses.times import zone_options
from tensortutor.app.grades import late_days
from tensortutor.app.grades.assignments.extensions import extensions_of
from tensortutor.app.grades.assignments.finding import (
    deleted_assignments,
    find_assignment,
    visible_assignments,
)
from tensortutor.app.grades.assignments.models import Assignment
from tensortutor.app.grades.exams import count_unfinished
from tensortutor.app.grades.gradebook.own import grades_of, own_grades_on
from tensortutor.app.grades.gradebook.summary import summaries
from tensortutor.app.grades.gradebook.table import students
from tensortutor.app.grades.visibility import find_problem, problems_for_course
from tensortutor.app.integrations.lti.contexts import lacks_time_zone
from tensortutor.app.problems.models import Problem
from tensortutor.app.problems.titles import distinct_titles
from tensortutor.app.problems.tracks import track_title
from tensortutor.app.sign_in.permissions import SignedIn, during_exam
from tensortutor.app.web.course_permissions import CourseInstructor, CourseMember
from tensortutor.app.web.pages.in_course import render_in_course

router = APIRouter()


@router.get("/courses/{course_id}")
@during_exam
def assignments_page(request: Request, db: Db, access: CourseMember) -> Response:
    assignments = db.scalars(visible_assignments(db, access)).all()
    if access.member and not access.is_staff:
        own = [each.for_the_student() for each in grades_of(db, access.member, assignments)]
        return render_in_course(request, db, access, "assignments/own_list.html", grades=own)
    return render_in_course(
        request,
        db,
        access,
        "assignments/list.html",
        assignments=[(each, each.terms().phase_at(now())) for each in assignments],
        students=count_of(db, students(access.cohort)),
        deleted=db.scalars(deleted_assignments(access.course.id)).all(),
    )


@router.get("/courses/{course_id}/assignments/new")
def new_assignment_page(request: Request, db: Db, access: CourseInstructor) -> Response:
    return _form(request, db, access, None)


@router.get("/courses/{course_id}/assignments/{assignment_id}/edit")
def edit_assignment_page(
    request: Request, db: Db, access: CourseInstructor, assignment_id: Id
) -> Response:
    return _form(request, db, access, find_assignment(db, access, assignment_id))


@router.get("/courses/{course_id}/assignments/{assignment_id}")
@during_exam
def assignment_page(
    request: Request, db: Db, access: CourseMember, assignment_id: Id, page: PageNumber = 1
) -> Response:
    assignment = find_assignment(db, access, assignment_id)
    instructions = markdown.render(assignment.instructions)
    if access.member and not access.is_staff:
        [own] = grades_of(db, access.member, [assignment])
        spent = late_days.spent_by(db, access.member)
        return render_in_course(
            request,
            db,
            access,
            "assignments/own.html",
            own=own.for_the_student(),
            late_days_spent=spent.get(assignment.id, 0),
            late_days_left=late_days.left_of(access.member, spent),
            next_due=late_days.next_due(assignment, own.terms),
            instructions=instructions,
        )
    return render_in_course(
        request,
        db,
        access,
        "assignments/assignment.html",
        assignment=assignment,
        instructions=instructions,
        phase=assignment.terms().phase_at(now()),
        unfinished=count_unfinished(db, assignment),
        summaries=summaries(db, assignment, access.cohort),
        students=count_of(db, students(access.cohort)),
        extensions=listing(db, extensions_of(assignment, access.cohort), page),
    )


@router.get("/problems/{slug}/assignments")
@during_exam
def problem_terms_fragment(
    request: Request, db: Db, user: SignedIn, slug: str, assignment: Id | None = None
) -> Response:
    return render(
        request,
        "assignments/problem_terms.html",
        assigned_in=own_grades_on(db, user, find_problem(db, user, slug)),
        assignment_id=assignment,
    )


def _form(request: Request, db: Session, access: Access, assignment: Assignment | None) -> Response:
    problems = db.scalars(problems_for_course(access).where(~Problem.practice_only)).all()
    tracks = [
        (track_title(at), list(found)) for at, found in groupby(problems, attrgetter("track"))
    ]
    return render_in_course(
        request,
        db,
        access,
        "assignments/form.html",
        assignment=assignment,
        tracks=tracks,
        zones=zone_options() if lacks_time_zone(db, access.course) else [],
        titles=distinct_titles(problems),
    )
