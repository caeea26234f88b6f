"""Makes a course match its course.toml, by the same steps as the pages take, or not at all."""

from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from tensortutor.app.actions import assignments, courses
from tensortutor.app.core.database import lock, now
from tensortutor.app.core.errors import Conflict, Invalid
from tensortutor.app.courses import audit
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.schemas import CourseChanges
from tensortutor.app.courses.times import NO_DATE_YET, shown
from tensortutor.app.grades.assignments.assignable import may_assign
from tensortutor.app.grades.assignments.finding import deleted_assignments, with_problems
from tensortutor.app.grades.assignments.models import Assignment
from tensortutor.app.grades.gradebook.falls import count_falls
from tensortutor.app.integrations.course_files.differences import (
    changes_to,
    code_note,
    outline_changes,
    pair_up,
)
from tensortutor.app.integrations.course_files.outline import WantedOutline, as_text
from tensortutor.app.integrations.course_files.reading import (
    WantedAssignment,
    WantedCourse,
    read_course,
)
from tensortutor.app.integrations.course_files.risks import (
    Before,
    warning_for_added,
    warning_of_double,
)
from tensortutor.app.integrations.course_files.schemas import Change, Push, Pushed
from tensortutor.app.integrations.course_files.source import COURSE_FILE, Source, did_you_mean
from tensortutor.app.integrations.course_files.writing import inline
from tensortutor.app.learning.outlines.models import Outline
from tensortutor.app.learning.outlines.storing import store_outline
from tensortutor.app.problems.models import Problem


def push_course(session: Session, access: Access, push: Push) -> Pushed:
    """A dry run takes the same steps, so that it meets the same faults. Its caller rolls back."""
    if (content := push.open(COURSE_FILE)) is None:
        raise Invalid(f"Send {COURSE_FILE} among the files.")
    source = Source(as_text(COURSE_FILE, content))
    wanted = read_course(source, push.open, access.course.timezone)
    unpublished = set(push.unpublished if push.dry_run else ())
    _check_problems(session, access, source, wanted, unpublished)
    falls = _count_falls(session, access, wanted)

    lock(session, access.course)
    session.expire_all()
    changes = [*_push_settings(session, access, wanted.settings)]
    changes += _push_outline(session, access, wanted.outline)
    present = _assignments(session, access)
    pairs = pair_up(wanted.assignments, present)
    others = [each for each in present if each not in pairs.values()]
    kept = [each.title for each in others]
    _check_renamed(source, wanted, kept)
    for number, assignment in pairs.items():
        try:
            made = _push_assignment(
                session, access, assignment, wanted.assignments[number], unpublished
            )
        except (Conflict, Invalid) as error:
            source.fault(("assignments", number), error.detail)
            source.check()
        if made:
            double = "" if assignment else warning_of_double(wanted.assignments[number], others)
            made.warning = f"{made.warning} {double}".strip()
            made.lowered = falls.get(number, 0)
            changes.append(made)
        session.flush()

    pushed = Pushed(changes=changes, lowered=sum(each.lowered for each in changes), kept=kept)
    _check_allowed(access, push, pushed)
    return pushed


def _assignments(session: Session, access: Access) -> list[Assignment]:
    return list(session.scalars(with_problems().filter_by(course_id=access.course.id)))


def _check_problems(
    session: Session, access: Access, source: Source, wanted: WantedCourse, unpublished: set[str]
) -> None:
    known = unpublished.union(session.scalars(select(Problem.slug).where(may_assign(access))))
    outline = session.get(Outline, access.course.id)
    listed = {item for unit in outline.units for item in unit["items"]} if outline else set()
    named = [(key, slug) for key, slug in wanted.outline.problems() if slug not in listed]
    for number, assignment in enumerate(wanted.assignments):
        named += [
            (("assignments", number, "problems", place), each.problem)
            for place, each in enumerate(assignment.problems)
        ]
    for key, slug in [(key, slug) for key, slug in named if slug not in known][:20]:
        advice = did_you_mean(slug, known) or " Give a problem's slug, and push it if it is new."
        source.fault(key, f"This course has no problem named {slug}.{advice}")
    source.check()


def _check_renamed(source: Source, wanted: WantedCourse, kept: list[str]) -> None:
    """Or the assignment that holds the new title would be changed in its place."""
    for number, each in enumerate(wanted.assignments):
        if each.was in kept:
            source.fault(
                ("assignments", number, "was"),
                f"The course has both {each.title} and {each.was}. Delete or rename on its page "
                "the one that should give up its title, or remove this line.",
            )
    source.check()


def _count_falls(session: Session, access: Access, wanted: WantedCourse) -> dict[int, int]:
    """By place in the file. It comes before the lock, as it may take a while."""
    falls = {}
    for number, assignment in pair_up(wanted.assignments, _assignments(session, access)).items():
        if assignment:
            changes, notes = changes_to(assignment, wanted.assignments[number])
            falls[number] = count_falls(session, assignment, changes) if notes else 0
    return falls


def _push_settings(session: Session, access: Access, settings: dict[str, Any]) -> Iterator[Change]:
    course = access.course
    for name, new in settings.items():
        if new != (old := getattr(course, name)):
            what = f"{name} from {inline(old, course.zone)} to {inline(new, course.zone)}"
            yield Change(action="change", what=f"the course's {what}")
    courses.change_course(session, access, CourseChanges(**settings))
    session.flush()


def _push_outline(session: Session, access: Access, wanted: WantedOutline) -> list[Change]:
    changes = list(outline_changes(session, access.course.id, wanted))
    if changes:
        units = [unit.model_dump() for unit in wanted.units]
        store_outline(session, access.course.id, units, wanted.tracks, wanted.files)
        audit.record(session, access, "course", "Pushed a new outline or lessons.")
        session.flush()
    return changes


def _push_assignment(
    session: Session,
    access: Access,
    assignment: Assignment | None,
    wanted: WantedAssignment,
    unpublished: Collection[str],
) -> Change | None:
    published = [each for each in wanted.problems if each.problem not in unpublished]
    deleted = deleted_assignments(access.course.id).filter_by(title=wanted.title)
    # A new one in its place would lack the marks and extensions that were given.
    restored = None if assignment else session.scalar(deleted)
    if restored:
        assignments.restore(session, access, restored.id)
        session.flush()
    if (assignment := assignment or restored) is None:
        made = assignments.create(
            session, access, wanted.model_copy(update={"problems": published})
        )
        what = f"{made.title}, which opens {_opening(made)}{code_note(wanted)}"
        return Change(action="add", what=what, warning=warning_for_added(made))
    changes, notes = changes_to(assignment, wanted)
    what = f"{assignment.title}: {'; '.join(notes)}" if notes else assignment.title
    if not (notes or restored):
        return None
    changed, before = set(changes.model_fields_set), Before(session, assignment, wanted)
    if notes:
        changes.problems = changes.problems and published
        assignments.change(session, access, assignment.id, changes)
    warning = (warning_for_added(assignment) if restored else "") or before.warning(changed)
    return Change(action="restore" if restored else "change", what=what, warning=warning)


def _opening(assignment: Assignment) -> str:
    if assignment.opens_at == NO_DATE_YET:
        return "when it gets its dates"
    return (
        "at once"
        if assignment.opens_at <= now()
        else shown(assignment.opens_at, assignment.course.zone)
    )


def _check_allowed(access: Access, push: Push, pushed: Pushed) -> None:
    if pushed.changes and access.course.archived_at:
        raise Conflict(
            f"{access.course.title} is archived, so nothing was changed. "
            "Push to this term's course, or reopen this one.",
            code="archived",
        )
    if push.dry_run or push.allow_lower:
        return
    if pushed.lowered:
        raise Conflict(
            f"This would lower or remove {pushed.lowered:,} grade{'s' * (pushed.lowered > 1)}, "
            f"so {COURSE_FILE} was not applied.",
            code="grades-would-fall",
            lowered=pushed.lowered,
            confirm_with={"allow_lower": True},
        )
    if warned := [f"{each.what}. {each.warning}" for each in pushed.changes if each.warning]:
        raise Conflict(
            "\n".join([*warned, f"So {COURSE_FILE} was not applied."]),
            code="cannot-be-undone",
            confirm_with={"allow_lower": True},
        )
