from fastapi import APIRouter

from tensortutor.app.workspace.api import drafts, files, help, progress

router = APIRouter(tags=["Workspace"])
for part in (progress, drafts, help, files):
    router.include_router(part.router)
