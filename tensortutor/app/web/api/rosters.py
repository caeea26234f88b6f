from typing import Annotated

from fastapi import APIRouter, Query, Response

from tensortutor.app.actions import courses
from tensortutor.app.core.site import Db
from tensortutor.app.courses.rosters import importing
from tensortutor.app.courses.rosters.errors import BadRoster
from tensortutor.app.courses.rosters.layout import ColumnChoice, find_layout
from tensortutor.app.courses.rosters.reader import read_roster
from tensortutor.app.courses.rosters.schemas import RosterOptions, RosterReport, TableOut
from tensortutor.app.courses.rosters.table import FILE_BYTES, read_table
from tensortutor.app.web.course_permissions import RunsCourse
from tensortutor.app.web.long_json import as_long_json
from tensortutor.app.web.uploads import FILE_BODY, Upload

router = APIRouter(tags=["Members"])


@router.post(
    "/courses/{course_id}/roster",
    response_model=RosterReport,
    openapi_extra=FILE_BODY,
    max_body_size=FILE_BYTES,
)
def import_roster(
    db: Db, access: RunsCourse, data: Upload, options: Annotated[RosterOptions, Query()]
) -> Response:
    """Enrol the students in an LMS export, a table or a list of emails, as text or xlsx.

    Importing twice changes nothing. A bad file changes nothing, and the error names its rows.
    """
    rows = read_table(data, options.encoding)
    try:
        roster = read_roster(rows, choice=options, words=options)
        if options.preview:
            plan = importing.preview(db, access, roster)
        else:
            plan = courses.import_roster(db, access, roster, options.drop_missing)
    except BadRoster as error:
        # The cause may be a column taken for the wrong thing, so say what they are.
        layout = find_layout(rows, ColumnChoice(header_row=options.header_row))
        error.extra["table"] = TableOut.of(rows, layout)
        raise
    db.commit()
    return as_long_json(RosterReport.of(rows, roster, plan, options))
