from fastapi import APIRouter

from tensortutor.app.lti.api import admin, course

router = APIRouter(tags=["LMS"])
router.include_router(admin.router)
router.include_router(course.router)
