from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from sqlalchemy import select

from tensortutor.app.accounts.permissions import Unchecked
from tensortutor.app.site import Db, site_of

router = APIRouter()


@router.get("/healthz")
def health(request: Request, db: Db, _: Unchecked) -> JSONResponse:
    """200 once a submission can be stored and graded."""
    db.execute(select(1))
    reasons = [reason for check in site_of(request).health_checks if (reason := check())]
    if reasons:
        return JSONResponse({"status": "unavailable", "reasons": reasons}, 503)
    return JSONResponse({"status": "ok"})
