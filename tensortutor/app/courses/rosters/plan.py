"""What importing a roster would change. It looks at the course's own members, never at accounts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tensortutor.app.core.gaps import with_gaps
from tensortutor.app.courses.identity import search_form
from tensortutor.app.courses.models import CourseRole, Member
from tensortutor.app.courses.rosters.errors import bad_rows
from tensortutor.app.courses.rosters.headings import KEYS, Field
from tensortutor.app.courses.rosters.layout import FIELDS
from tensortutor.app.courses.rosters.person import BadRow, Person
from tensortutor.app.courses.rosters.reader import Roster, keys_of

Action = Literal["add", "update", "unchanged", "staff"]


@dataclass(frozen=True)
class Step:
    """`changes` holds the new value of each of the member's columns that differs."""

    person: Person
    member: Member | None
    changes: dict[str, Any]
    groups_before: list[str]

    @property
    def action(self) -> Action:
        if self.member is None:
            return "add"
        if self.member.role is not CourseRole.STUDENT:
            return "staff"
        return "update" if self.changes else "unchanged"


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    # The active students that the file does not list.
    missing: list[Member]

    @property
    def moved(self) -> dict[Member, list[str]]:
        """Those who come back, or whose groups change, with the groups that they had."""
        moves = (s for s in self.steps if s.changes.get("active") or "groups" in s.changes)
        return {step.member: step.groups_before for step in moves if step.member}


def plan_import(roster: Roster, members: Sequence[Member]) -> Plan:
    """Raises BadRoster where a row could be either of two people."""
    index = defaultdict(list)
    for member in members:
        for key in keys_of(member):
            index[key].append(member)
    steps, faults, row_of = [], [], dict[int, int]()
    for person in with_gaps(roster.people):
        try:
            found = _match(person, [each for key in keys_of(person) for each in index.get(key, [])])
            if found and row_of.setdefault(found.id, person.row) != person.row:
                raise BadRow(f"and row {row_of[found.id]} both match {found.label} in the course.")
        except BadRow as fault:
            faults.append(f"Row {person.row} {fault}")
            continue
        changes = _changes(person, found, "groups" in roster.layout.columns)
        steps.append(Step(person, found, changes, found.groups if found else []))
    if faults:
        raise bad_rows(faults)
    # Someone who joined by code is listed too, though their row goes to the place that awaits them.
    named = (each for person in roster.people for key in keys_of(person) for each in index[key])
    listed = row_of.keys() | {each.id for each in named if each.self_declared}
    students = (each for each in members if each.active and each.role is CourseRole.STUDENT)
    return Plan(steps, [each for each in students if each.id not in listed and not each.is_test])


def _match(person: Person, candidates: list[Member]) -> Member | None:
    """What staff have listed outranks what a student typed when joining by code."""
    candidates = [each for each in candidates if not _is_namesake(person, each)]
    listed = list(dict.fromkeys(each for each in candidates if not each.self_declared))
    if len(listed) > 1:
        raise BadRow(f"matches both {listed[0].label} and {listed[1].label} in the course.")
    if not listed:
        claimants = set(candidates)
        sole = claimants.pop() if len(claimants) == 1 else None
        # Otherwise the row gets a place of its own, and staff decide whose that is.
        return sole if sole and not _contradicts(person, sole) else None
    [member] = listed
    # An address can change, but a row number under "ID" must not hand over someone's place.
    for key in ("email", "student_id", "lms_user_id"):
        if (
            getattr(member, key)
            and _differs(key, person, member)
            and not _same_name(person, member)
        ):
            raise BadRow(
                f"matches {member.label} in the course, whose {FIELDS[key]} is "
                f"{getattr(member, key)} and not {getattr(person, key)}. Correct one of the two."
            )
    return member


def _contradicts(person: Person, member: Member) -> bool:
    other_name = person.name and member.name and not _same_name(person, member)
    return bool(other_name) or any(
        getattr(member, key) and _differs(key, person, member) for key in KEYS
    )


def _is_namesake(person: Person, member: Member) -> bool:
    """Staff go by their username on this server, which a student may have at the school."""
    shared = {key for key, _ in set(keys_of(person)) & set(keys_of(member))}
    other_name = person.name is not None and not _same_name(person, member)
    return member.role is not CourseRole.STUDENT and shared == {"username"} and other_name


def _same_name(person: Person, member: Member) -> bool:
    return person.name is not None and search_form(person.name.full) == search_form(member.name)


def _differs(key: Field, person: Person, member: Member) -> bool:
    new, old = getattr(person, key), getattr(member, key) or ""
    # A spreadsheet may have dropped the zeros since the last import.
    return bool(new) and new.casefold() not in (old.casefold(), old.lstrip("0"))


def _changes(person: Person, member: Member | None, has_groups: bool) -> dict[str, Any]:
    """What the file does not say stays as it is."""
    if member is None:
        given = {key: getattr(person, key) for key in KEYS}
        return given | {"groups": list(person.groups), "active": person.active is not False}
    if member.role is not CourseRole.STUDENT:
        return {}
    changes: dict[str, Any] = {
        key: getattr(person, key) for key in KEYS if _differs(key, person, member)
    }
    wanted: dict[str, Any] = {"active": person.active is not False, "self_declared": False}
    if person.name:
        wanted["name"] = person.name.full
    if has_groups:
        wanted["groups"] = list(person.groups)
    return changes | {name: new for name, new in wanted.items() if new != getattr(member, name)}
