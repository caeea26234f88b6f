"""Exporting and deleting everything that belongs to a user.

Both follow the schema: a row is a user's if deleting the user would cascade to it. So a new table
is covered as soon as it has its foreign key. `info={"secret": True}` keeps a column, or a whole
table, out of exports, and `info={"exported_if": COLUMN}` the rows where that column is false. A
function that returns a condition can take the column's place.
"""

from collections.abc import Collection, Iterator
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Select, Table, and_, delete, or_, select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core.data_store import find_data
from tensortutor.app.core.errors import Conflict
from tensortutor.app.grades.assignments.models import AssignedProblem
from tensortutor.app.operations.tables import TABLES
from tensortutor.app.problems.models import Problem
from tensortutor.app.submissions.models import Submission
from tensortutor.app.submissions.weights import OwnWeights

_ROWS_AT_ONCE = {"yield_per": 100}


def delete_user(session: Session, user: User, by: User | None = None) -> None:
    """What they wrote for others, such as problems, stays, with no author."""
    if by is not None and by.id == user.id:
        raise Conflict("You cannot delete your own account. Another admin can.")
    session.execute(delete(User).where(User.id == user.id))


def export_user(
    session: Session, user: User, file: IO[bytes], hidden_exams: Collection[int] = ()
) -> None:
    """Write a zip: each submission as a file, their uploads, and each table's rows as JSON.

    Of `hidden_exams` it holds the work, but no record that could tell a result.
    """
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        work = select(Submission.id, Submission.code, Problem.slug, Problem.kind)
        work = work.join(Submission.problem).where(Submission.user_id == user.id)
        for number, code, slug, kind in session.execute(work, execution_options=_ROWS_AT_ONCE):
            suffix = "py" if kind == "code" else "txt"
            archive.writestr(f"submissions/{slug}/{number}.{suffix}", code)
        hashes = session.scalars(select(OwnWeights.sha256).where(OwnWeights.user_id == user.id))
        for sha256, weights in find_data(session, {each: each for each in hashes}).items():
            content = weights.read()
            # Its header is JSON after eight bytes. Anything else is an answer's picture.
            name = f"weights/{sha256}.safetensors" if content[8:9] == b"{" else f"pictures/{sha256}"
            archive.writestr(name, content)
        for table, query in exported_rows(user, hidden_exams):
            with archive.open(f"records/{table.name}.json", "w", force_zip64=True) as member:
                _write_array(session, query, member)


def exported_rows(user: User, hidden_exams: Collection[int]) -> Iterator[tuple[Table, Select[Any]]]:
    theirs: dict[str, ColumnElement[bool]] = {User.__tablename__: User.id == user.id}
    for table in TABLES:
        reasons = [
            key.parent.in_(select(key.column).where(theirs[key.column.table.name]))
            for key in table.foreign_keys
            if key.ondelete == "CASCADE" and key.column.table.name in theirs
        ]
        if reasons:
            theirs[table.name] = and_(or_(*reasons), *_not_about(table, hidden_exams))
        if table.name in theirs and not table.info.get("secret"):
            columns = (column for column in table.columns if not column.info.get("secret"))
            rows = select(*columns).where(theirs[table.name]).order_by(*table.primary_key)
            if flag := table.info.get("exported_if"):
                rows = rows.where(flag() if callable(flag) else table.c[flag])
            yield table, rows


def _not_about(table: Table, exams: Collection[int]) -> Iterator[ColumnElement[bool]]:
    """A result is in a submission, or in a row that refers to one or to an assigned problem."""
    for model in (Submission, AssignedProblem) if exams else ():
        ids = select(model.id).where(model.assignment_id.in_(exams)).correlate(None)
        for column in table.columns:
            if model.__table__.c.id in {column, *(key.column for key in column.foreign_keys)}:
                yield or_(column.is_(None), column.not_in(ids))


def _write_array(session: Session, query: Select[Any], file: IO[bytes]) -> None:
    file.write(b"[")
    for number, row in enumerate(session.execute(query, execution_options=_ROWS_AT_ONCE)):
        file.write((b",\n" if number else b"\n") + to_json(row._asdict(), indent=2))
    file.write(b"\n]\n")
