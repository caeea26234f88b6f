"""What a course.toml asks for. Its keys are the API's fields, so a new one needs nothing here."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, Self

from pydantic import Field, ModelWrapValidatorHandler, PrivateAttr, model_validator

from tensortutor.app.core.fields import Line
from tensortutor.app.courses.invitations import new_join_code
from tensortutor.app.courses.schemas import CourseChanges
from tensortutor.app.courses.times import NO_DATE_YET
from tensortutor.app.grades.assignments.schemas import Exam, NewAssignment
from tensortutor.app.integrations.course_files.outline import OpenFile, WantedOutline, read_outline
from tensortutor.app.integrations.course_files.source import Source

COURSE_SETTINGS = [name for name in CourseChanges.model_fields if name != "archived"]
WAITING = "no date yet"


class WantedAssignment(NewAssignment):
    # Its title so far, to rename it.
    was: Line | None = Field(default=None, exclude=True)
    _asks_for_any_code: bool = PrivateAttr(default=False)

    @model_validator(mode="wrap")
    @classmethod
    def _draw_a_code(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """`code = true` asks for an access code and keeps it out of git."""
        exam = given.get("exam") if isinstance(given, dict) else None
        if not (isinstance(exam, dict) and exam.get("code") is True):
            return validate(given)
        wanted = validate(given | {"exam": exam | {"code": new_join_code()}})
        wanted._asks_for_any_code = True
        return wanted

    def exam_over(self, present: Exam | None) -> Exam | None:
        """The code that an exam has stays, unless the file spells out another."""
        kept = present and present.code
        if self.exam and kept and (self._asks_for_any_code or self.exam.code is None):
            return self.exam.model_copy(update={"code": kept})
        return self.exam


class _Keys(CourseChanges):
    assignments: list[Any] = Field(default=[], max_length=500)
    outline: Any = None
    tracks: Any = None


@dataclass(frozen=True)
class WantedCourse:
    settings: dict[str, Any]
    assignments: list[WantedAssignment]
    outline: WantedOutline


def read_course(source: Source, open_file: OpenFile, timezone: str) -> WantedCourse:
    """`timezone` is the course's so far. Raises Invalid with all the faults."""
    keys = source.parse(_Keys, source.data)
    if keys and keys.archived is not None:
        source.fault(["archived"], "Remove this. A course is archived on its Settings page.")
    outline = read_outline(source, open_file)
    assignments: dict[str, WantedAssignment] = {}
    for number, given in enumerate(keys.assignments if keys else ()):
        zone = (keys and keys.timezone) or timezone
        wanted = _assignment(source, number, given, zone)
        if wanted and assignments.setdefault(wanted.title, wanted) is not wanted:
            source.fault(
                ("assignments", number, "title"), "An earlier one has this title. Change one."
            )
    source.check()
    settings = keys.model_dump(include=set(COURSE_SETTINGS), exclude_none=True) if keys else {}
    return WantedCourse(settings, list(assignments.values()), outline)


def _assignment(source: Source, number: int, given: Any, zone: str) -> WantedAssignment | None:
    is_waiting = isinstance(given, dict) and given.get("opens_at") == WAITING
    values = _on_the_clock(given | {"opens_at": None} if is_waiting else given, zone)
    if isinstance(values, dict) and isinstance(listed := values.get("problems"), list):
        values["problems"] = [
            {"problem": each} if isinstance(each, str) else each for each in listed
        ]
    wanted = source.parse(WantedAssignment, values, ("assignments", number))
    if wanted and is_waiting:
        wanted.opens_at = NO_DATE_YET
        if wanted.due_at:
            source.fault(("assignments", number, "opens_at"), "Give it a time, or remove due_at.")
    return wanted


def _on_the_clock(value: Any, zone: str, name: str = "") -> Any:
    """A time with no offset is the course's. A bare day means its start, or if due its end."""
    if isinstance(value, dict):
        return {key: _on_the_clock(each, zone, key) for key, each in value.items()}
    if not name.endswith("_at"):
        return value
    if isinstance(value, str):
        try:
            value = datetime.fromisoformat(value) if ":" in value else date.fromisoformat(value)
        except ValueError:
            return value
    if type(value) is date:
        value = datetime.combine(value, time(23, 59, 59) if name == "due_at" else time())
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds") + ("" if value.tzinfo else f"[{zone}]")
    return value
