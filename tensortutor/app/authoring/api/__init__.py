from fastapi import APIRouter

from tensortutor.app.authoring.api import drafts, problems, trials

router = APIRouter(tags=["Authoring"])
for part in (problems, drafts, trials):
    router.include_router(part.router)
