"""These pages only show things. Their forms call the API, but for the one that signs people up."""

from fastapi import APIRouter

from tensortutor.app.courses.pages import courses, join, people

router = APIRouter()
for part in (courses, people, join):
    router.include_router(part.router)
