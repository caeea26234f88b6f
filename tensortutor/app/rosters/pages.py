from fastapi import APIRouter, Request, Response

from tensortutor.app.courses.access import CourseInstructor
from tensortutor.app.rendering import render
from tensortutor.app.rosters.layout import FIELDS

router = APIRouter()


@router.get("/courses/{course_id}/people/import")
def import_page(request: Request, access: CourseInstructor) -> Response:
    return render(request, "rosters/import.html", access=access, fields=FIELDS)
