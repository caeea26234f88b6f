"""A roster file as a list of people. Nothing here touches the database."""

import re
from dataclasses import dataclass, field, replace

from tensortutor.app.core.gaps import with_gaps
from tensortutor.app.courses.identity import EMAIL
from tensortutor.app.courses.rosters.enrolment import Enrolment, WordChoice
from tensortutor.app.courses.rosters.errors import BadRoster, UnknownColumns, UnknownWords, bad_rows
from tensortutor.app.courses.rosters.headings import KEYS, Field, bare
from tensortutor.app.courses.rosters.layout import FIELDS, ColumnChoice, Layout, find_layout
from tensortutor.app.courses.rosters.person import BadRow, NotAStudent, Person, read_person
from tensortutor.app.courses.rosters.table import MOST_ROWS, Row

_ADDRESS = re.compile(
    r"[\s,;]*(?:(?P<name>[^<>@;]{0,200})<(?P<bracketed>[^<>]{1,254})>|(?P<bare>[^\s,;]+))[\s,;]*"
)
_CHOOSE_COLUMNS = (
    "No column has a heading such as Email, Username or Student ID. Say which column is which."
)


@dataclass(frozen=True)
class SkippedRow:
    row: int
    reason: str


@dataclass
class Roster:
    layout: Layout
    enrolment: Enrolment
    people: list[Person] = field(default_factory=list)
    skipped: list[SkippedRow] = field(default_factory=list)


def read_roster(rows: list[Row], choice: ColumnChoice, words: WordChoice | None = None) -> Roster:
    """Raises BadRoster, which names the bad rows and their causes."""
    roster = Roster(find_layout(rows, choice), Enrolment(words or WordChoice()))
    if roster.layout.identifies_people:
        faults = _read_columns(rows, roster)
    elif choice.named():
        raise UnknownColumns("Choose a column for the email, the username or the student ID.")
    else:
        faults = _read_addresses(rows, roster)
    if faults := faults + _merge_repeats(roster):
        raise bad_rows(faults)
    if roster.enrolment.unknown:
        raise UnknownWords(list(roster.enrolment.unknown.values()))
    if not roster.people:
        raise BadRoster("The file has headings but no students. Check that it is the right one.")
    return roster


def _read_columns(rows: list[Row], roster: Roster) -> list[str]:
    header, columns = roster.layout.header, roster.layout.columns
    faults = []
    for row in with_gaps(rows):
        if row.number <= header.number or _repeats(header, row):
            continue
        if header.cells and any(row.cells[len(header.cells) :]):
            faults.append(
                f"Row {row.number} has more cells than there are headings. "
                "A value that holds the separator needs quotation marks."
            )
        else:
            faults += _add(roster, row, {name: row.cell(at) for name, at in columns.items()})
    return faults


def _repeats(header: Row, row: Row) -> bool:
    """Exports of several sections, pasted together, repeat their headings."""
    return bool(header.cells) and all(
        bare(row.cell(column)) == bare(heading) for column, heading in enumerate(header.cells)
    )


def _read_addresses(rows: list[Row], roster: Roster) -> list[str]:
    """A plain list, as typed or as copied from the To line of a message."""
    faults: list[str] = []
    for row in with_gaps(rows):
        text = ", ".join(filter(None, row.cells))
        if "@" not in text and not roster.people:
            roster.skipped.append(SkippedRow(row.number, "It holds no email address."))
            continue
        entries: list[dict[Field, str]] = [
            {"name": (each["name"] or "").strip('" '), "email": each["bracketed"] or each["bare"]}
            for each in _ADDRESS.finditer(text)
        ]
        addresses = sum(bool(EMAIL.fullmatch(each["email"])) for each in entries)
        if not roster.people and addresses == 1 < len(entries):
            raise UnknownColumns(_CHOOSE_COLUMNS)
        if len(roster.people) + len(faults) + len(entries) > MOST_ROWS:
            raise BadRoster(f"A roster has at most {MOST_ROWS:,} people.")
        for entry in entries:
            faults += _add(roster, row, entry)
    if not roster.people and not faults:
        raise UnknownColumns(_CHOOSE_COLUMNS)
    return faults


def _add(roster: Roster, row: Row, cells: dict[Field, str]) -> list[str]:
    try:
        roster.people.append(read_person(row.number, cells, roster.layout.system, roster.enrolment))
    except NotAStudent as reason:
        roster.skipped.append(SkippedRow(row.number, str(reason)))
    except BadRow as fault:
        return [f"Row {row.number} {fault}"]
    return []


def _merge_repeats(roster: Roster) -> list[str]:
    """Someone listed once for each section is one person. Two who share a key are a fault."""
    people: list[Person] = []
    place_of: dict[tuple[Field, str], int] = {}
    faults = []
    for person in with_gaps(roster.people):
        keys = keys_of(person)
        shared = next((key for key in keys if key in place_of), None)
        if shared is None:
            place_of.update(dict.fromkeys(keys, len(people)))
            people.append(person)
            continue
        earlier = people[place_of[shared]]
        names = {each.name.full.casefold() for each in (earlier, person) if each.name}
        if keys_of(earlier) != keys or len(names) > 1:
            faults.append(
                f"Rows {earlier.row} and {person.row} differ but have the same "
                f"{FIELDS[shared[0]]}, {getattr(person, shared[0])}."
            )
            continue
        active = earlier.active or person.active
        # Someone who changed sections is listed as dropped from the first.
        current = (each for each in (earlier, person) if each.active == active)
        groups = tuple(dict.fromkeys(group for each in current for group in each.groups))
        people[place_of[shared]] = replace(earlier, groups=groups, active=active)
        roster.skipped.append(SkippedRow(person.row, f"It repeats row {earlier.row}."))
    roster.people = people
    return faults


def keys_of(person: object) -> list[tuple[Field, str]]:
    """What identifies a roster's person or a course's member. Case makes no difference."""
    return [(key, value.casefold()) for key in KEYS if (value := getattr(person, key))]
