from fastapi import APIRouter

from tensortutor.app.courses.api import courses, invitations, members

router = APIRouter()
for part in (courses, members, invitations):
    router.include_router(part.router)
