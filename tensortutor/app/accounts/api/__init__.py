from fastapi import APIRouter

from tensortutor.app.accounts.api import me, users

router = APIRouter()
router.include_router(me.router)
router.include_router(users.router)
