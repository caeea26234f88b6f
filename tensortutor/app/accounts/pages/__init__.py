from fastapi import APIRouter

from tensortutor.app.accounts.pages import admin, entry, own

router = APIRouter()
router.include_router(entry.router)
router.include_router(own.router)
router.include_router(admin.router)
