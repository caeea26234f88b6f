from fastapi import APIRouter

from tensortutor.app.lti.pages import launch, managing, setup

router = APIRouter()
for part in (launch, managing, setup):
    router.include_router(part.router)
