"""How a course differs from its file, in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy.orm import Session

from tensortutor.app.courses.times import NO_DATE_YET
from tensortutor.app.grades.assignments.models import Assignment
from tensortutor.app.grades.assignments.schemas import AssignmentChanges, NewAssignment
from tensortutor.app.integrations.course_files.outline import WantedOutline
from tensortutor.app.integrations.course_files.reading import WantedAssignment
from tensortutor.app.integrations.course_files.schemas import Change
from tensortutor.app.integrations.course_files.writing import details_of, inline
from tensortutor.app.learning.outlines.models import Outline
from tensortutor.app.learning.outlines.storing import files_of


def pair_up(
    wanted: Sequence[WantedAssignment], present: Sequence[Assignment]
) -> dict[int, Assignment | None]:
    """By place in the file. Renamed ones come first, each before the one that takes its title."""
    free = {assignment.title: assignment for assignment in present}
    pairs: dict[int, Assignment | None] = {}
    while renamed := [
        n
        for n, each in enumerate(wanted)
        if n not in pairs and each.title not in free and each.was in free
    ]:
        pairs[renamed[0]] = free.pop(wanted[renamed[0]].was or "")
    return pairs | {n: free.get(each.title) for n, each in enumerate(wanted) if n not in pairs}


def changes_to(
    assignment: Assignment, wanted: WantedAssignment
) -> tuple[AssignmentChanges, list[str]]:
    """Only what differs, and a note on each. A left-out opening or access code stays as it is."""
    present, zone = details_of(assignment), assignment.course.zone
    given = {name: getattr(wanted, name) for name in NewAssignment.model_fields}
    if wanted.opens_at is None and present.opens_at != NO_DATE_YET:
        del given["opens_at"]
    given["exam"] = wanted.exam_over(present.exam)
    old, new = present.model_dump(), present.model_copy(update=given).model_dump()

    def written(value: Any) -> str:
        # The order of a table's keys means nothing.
        return (
            "none"
            if value is None
            else inline(dict(sorted(value.items())) if isinstance(value, dict) else value, zone)
        )

    def note(name: str) -> str:
        if name == "problems":
            return _problems_note(present, wanted)
        if name == "instructions":
            return "new instructions"
        before, after = (_without_code(name, each[name]) for each in (old, new))
        if before == after:
            return "a new access code"
        becomes = "now" if name == "opens_at" and not after else written(after)
        if name == "exam" and not before:
            becomes += code_note(wanted)
        return f"{name} from {written(before)} to {becomes}"

    changed = {name: given[name] for name in given if written(old[name]) != written(new[name])}
    return AssignmentChanges.model_construct(**changed), [note(name) for name in changed]


def code_note(wanted: NewAssignment) -> str:
    """For one that becomes an exam."""
    if wanted.exam is None:
        return ""
    return ", with a new access code on its page" if wanted.exam.code else ", with no access code"


def outline_changes(session: Session, course_id: int, wanted: WantedOutline) -> Iterator[Change]:
    outline, files = session.get(Outline, course_id), files_of(session, course_id)
    units = [unit.model_dump() for unit in wanted.units]
    if units != (before := outline.units if outline else []):
        yield _change(before, units, "the outline")
    if wanted.tracks != (outline and outline.tracks):
        listed = "all" if wanted.tracks is None else ", ".join(wanted.tracks) or "none"
        yield Change(action="change", what=f"the built-in tracks to {listed}")
    for path in sorted(files.keys() | wanted.files.keys()):
        if files.get(path) != wanted.files.get(path):
            yield _change(path in files, path in wanted.files, path)


def _change(before: object, after: object, what: str) -> Change:
    return Change(action="change" if before and after else "add" if after else "remove", what=what)


def _without_code(name: str, value: Any) -> Any:
    """These notes end up in the logs of a CI service."""
    return value | {"code": None} if name == "exam" and value else value


def _problems_note(present: NewAssignment, wanted: NewAssignment) -> str:
    old, new = ({each.problem: each.points for each in side.problems} for side in (present, wanted))
    notes = [f"without {slug}" for slug in old if slug not in new]
    for slug, points in new.items():
        if slug not in old:
            notes.append(f"with {slug}")
        elif points != old[slug]:
            notes.append(f"{slug} from {old[slug]:g} to {points:g} points")
    return ", ".join(notes) or "problems in a new order"
