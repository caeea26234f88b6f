"""A course as the files that `read_course` reads."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import tomlkit
from sqlalchemy.orm import Session

from tensortutor.app.courses.models import Course
from tensortutor.app.courses.times import NO_DATE_YET
from tensortutor.app.grades.assignments.finding import with_problems
from tensortutor.app.grades.assignments.models import Assignment
from tensortutor.app.grades.assignments.schemas import (
    AssignmentSettings,
    NewAssignment,
    ProblemPoints,
)
from tensortutor.app.integrations.course_files.reading import COURSE_SETTINGS, WAITING
from tensortutor.app.integrations.course_files.source import COURSE_FILE
from tensortutor.app.learning.outlines.models import Outline
from tensortutor.app.learning.outlines.storing import files_of

_LONGEST_LIST = 80


def write_course(session: Session, course: Course) -> dict[str, bytes]:
    """By path."""
    settings = {name: getattr(course, name) for name in COURSE_SETTINGS}
    outline = session.get(Outline, course.id)
    assignments = session.scalars(with_problems().filter_by(course_id=course.id))
    tables = [
        ("", settings | {"tracks": outline and outline.tracks}),
        *(("[[outline]]\n", unit) for unit in (outline.units if outline else ())),
        *(("[[assignments]]\n", entry_of(details_of(each))) for each in assignments),
    ]
    text = "\n".join(header + _lines(table, course.zone) for header, table in tables)
    return {COURSE_FILE: text.encode(), **files_of(session, course.id)}


def details_of(assignment: Assignment) -> NewAssignment:
    stored = {name: getattr(assignment, name) for name in AssignmentSettings.model_fields}
    settings = AssignmentSettings.model_validate(stored | {"opens_at": None})
    settings.opens_at = assignment.opens_at
    problems = [
        ProblemPoints(problem=each.problem.slug, points=each.points) for each in assignment.problems
    ]
    return NewAssignment.model_construct(
        title=assignment.title, problems=problems, **dict(settings)
    )


def entry_of(details: NewAssignment) -> dict[str, Any]:
    """Without the defaults. An exam's code stays out of git, which learns only that it has one."""
    given = details.model_dump(exclude_defaults=True, exclude={"problems"})
    if details.exam:
        given["exam"]["code"] = True if details.exam.code else None
    return {"title": details.title, **given, **details.model_dump(include={"problems"})}


def inline(value: Any, zone: ZoneInfo) -> str:
    """A value as TOML, on one line. Times are to the second."""
    match value:
        case dict():
            pairs = (
                f"{tomlkit.key(key).as_string()} = {inline(each, zone)}"
                for key, each in value.items()
                if each is not None
            )
            return f"{{ {', '.join(pairs)} }}"
        case list():
            return f"[{', '.join(inline(each, zone) for each in value)}]"
        case datetime() if value == NO_DATE_YET:
            return inline(WAITING, zone)
        case datetime():
            local = value.astimezone(zone).replace(microsecond=0)
            is_repeated = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
            return (local if is_repeated else local.replace(tzinfo=None)).isoformat()
        case float() if value.is_integer():
            return str(int(value))
        case str():
            # The library would write an escape character as only TOML 1.1 does.
            parts = (tomlkit.string(part).as_string()[1:-1] for part in str(value).split("\x1b"))
            return '"' + "\\u001b".join(parts) + '"'
    return str(tomlkit.item(value).as_string())


def _lines(table: dict[str, Any], zone: ZoneInfo) -> str:
    return "".join(
        f"{key} = {_spread(value, zone)}\n" for key, value in table.items() if value is not None
    )


def _spread(value: Any, zone: ZoneInfo) -> str:
    """Over several lines where that makes a better diff."""
    text = inline(value, zone)
    if isinstance(value, list) and len(text) > _LONGEST_LIST:
        return "[\n" + "".join(f"  {inline(each, zone)},\n" for each in value) + "]"
    if (
        isinstance(value, str)
        and "\n" in value
        and value.replace("\n", "").isprintable()
        and "'''" not in value
    ):
        return f"'''\n{value}'''"
    return text
