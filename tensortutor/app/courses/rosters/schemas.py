from collections import Counter
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from tensortutor.app.core.gaps import with_gaps
from tensortutor.app.courses.rosters.enrolment import WordChoice
from tensortutor.app.courses.rosters.headings import System
from tensortutor.app.courses.rosters.layout import ColumnChoice, Layout
from tensortutor.app.courses.rosters.plan import Action, Plan, Step
from tensortutor.app.courses.rosters.reader import Roster, SkippedRow
from tensortutor.app.courses.rosters.table import Row
from tensortutor.app.courses.schemas import MemberOut


class RosterOptions(WordChoice, ColumnChoice):
    # A misspelt `preview` must not import.
    model_config = ConfigDict(extra="forbid")

    preview: bool = Field(default=False, description="Only report what would change.")
    drop_missing: bool = Field(
        default=False, description="Drop the students that the file does not list."
    )
    encoding: str = Field(
        default="",
        max_length=30,
        description="Needed for text that is not UTF-8 and has no byte order mark, as `cp1252`.",
    )


class TableOut(BaseModel):
    """How the file was read, for choosing its columns by hand."""

    system: System
    header_row: int = Field(description="0 if there are no headings.")
    headings: list[str]
    first_person: list[str] = Field(description="The cells of the first row that looks like one.")
    columns: dict[str, int] = Field(examples=[{"name": 1, "email": 2}])

    @classmethod
    def of(cls, rows: list[Row], layout: Layout, first_row: int = 0) -> Self:
        start = max(first_row, layout.header.number + 1)
        return cls(
            system=layout.system,
            header_row=layout.header.number,
            headings=layout.header.cells,
            first_person=next((row.cells for row in rows if row.number >= start), []),
            columns={field: column + 1 for field, column in layout.columns.items()},
        )


class PersonOut(BaseModel):
    row: int
    action: Action = Field(description="Staff who are in the file stay as they are.")
    changes: list[str] = Field(description="The fields that an update changes.")
    name: str = Field(examples=["Sample Student 07"])
    email: str | None = Field(examples=["sample07@example.edu"])
    username: str | None
    student_id: str | None = Field(examples=["0000007"])
    groups: list[str]
    active: bool

    @classmethod
    def of(cls, step: Step) -> Self:
        person = step.person
        return cls(
            row=person.row,
            action=step.action,
            changes=list(step.changes) if step.member else [],
            name=person.name.full if person.name else "",
            email=person.email,
            username=person.username,
            student_id=person.student_id,
            groups=list(person.groups),
            active=person.active is not False,
        )


class RosterReport(BaseModel):
    preview: bool
    added: int
    updated: int
    unchanged: int
    dropped: int
    people: list[PersonOut]
    missing: list[MemberOut] = Field(description="Students of the course who are not in the file.")
    skipped: list[SkippedRow]
    table: TableOut

    @classmethod
    def of(cls, rows: list[Row], roster: Roster, plan: Plan, options: RosterOptions) -> Self:
        actions = Counter(step.action for step in plan.steps)
        return cls(
            preview=options.preview,
            added=actions["add"],
            updated=actions["update"],
            unchanged=actions["unchanged"] + actions["staff"],
            dropped=len(plan.missing) if options.drop_missing else 0,
            people=[PersonOut.of(step) for step in with_gaps(plan.steps)],
            missing=[MemberOut.model_validate(member) for member in plan.missing],
            skipped=roster.skipped,
            table=TableOut.of(rows, roster.layout, roster.people[0].row),
        )
