"""Deep Linking: what staff may pick, and the signed answer that takes it back to the LMS."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.core.errors import Invalid
from tensortutor.app.courses.access import Access
from tensortutor.app.courses.models import CourseRole
from tensortutor.app.grades.assignments.finding import visible_assignments
from tensortutor.app.grades.visibility import problems_for_course
from tensortutor.app.integrations.lti import keys, login
from tensortutor.app.integrations.lti.claims import PickerSettings
from tensortutor.app.integrations.lti.columns import describe_column
from tensortutor.app.integrations.lti.contexts import context_of
from tensortutor.app.integrations.lti.exercises import PROBLEM_POINTS, exercise_id
from tensortutor.app.integrations.lti.rights import enter_by_lms
from tensortutor.app.integrations.lti.tickets import Ticket
from tensortutor.app.integrations.lti.vocabulary import CORE, DEEP_LINKING, VARIABLES
from tensortutor.app.problems.models import Problem
from tensortutor.app.problems.owners import owned_by
from tensortutor.app.problems.titles import distinct_titles
from tensortutor.app.problems.tracks import track_title

PICKER = Ticket("picker", timedelta(hours=1), "This page is too old. Close it and start again.")


@dataclass(frozen=True)
class Choice:
    group: str
    title: str
    exercise: str
    # Nothing, for what is not graded.
    points: float = 0
    due_at: str | None = None
    # The course's students could not open it for practice.
    is_hidden: bool = False


@dataclass(frozen=True)
class Picker:
    access: Access
    deployment_id: str
    settings: PickerSettings

    def __post_init__(self) -> None:
        self.access.require(CourseRole.ASSISTANT)
        if "ltiResourceLink" not in self.settings.accept_types:
            raise Invalid(
                "This part of the LMS takes no links to tools. Add an assignment instead."
            )

    def ticket(self, session: Session) -> str:
        return PICKER.issue(
            session,
            user=self.access.user.id,
            course=self.access.course.id,
            deployment=self.deployment_id,
            settings=self.settings.model_dump(),
        )

    @classmethod
    def resume(cls, session: Session, ticket: str) -> Self:
        content = PICKER.read(session, ticket)
        user = session.get(User, content["user"])
        if user is None or not user.active:
            raise PICKER.refused()
        access = enter_by_lms(session, user, context_of(session, content["course"]))
        return cls(access, content["deployment"], PickerSettings(**content["settings"]))

    def choices(self, session: Session) -> Iterator[Choice]:
        """A graded problem becomes an assignment, which only an instructor may make."""
        course_id = self.access.course.id
        for each in session.scalars(visible_assignments(session, self.access)).all():
            exercise = exercise_id(session, course_id, "assignment", each.id)
            due_at = each.due_at.isoformat() if each.due_at else None
            yield Choice("This course's assignments", each.title, exercise, each.points, due_at)
        problems = session.scalars(problems_for_course(self.access)).all()
        titles = distinct_titles(problems)
        own = set(session.scalars(select(Problem.id).where(owned_by([course_id]))))
        for problem in problems:
            group, title = track_title(problem.track), titles[problem.slug]
            is_hidden = problem.held_back or not (problem.shared or problem.id in own)
            if self.access.is_instructor and not problem.practice_only:
                exercise = exercise_id(session, course_id, "problem", problem.slug)
                yield Choice(group, title, exercise, PROBLEM_POINTS, is_hidden=is_hidden)
            elif not is_hidden:
                yield Choice(group, title, f"practice/{problem.slug}")

    def answer(self, session: Session, picked: list[str], graded: bool, launch_url: str) -> str:
        """With nothing picked, it tells the LMS that they changed their mind."""
        chosen = [choice for choice in self.choices(session) if choice.exercise in picked]
        if len(chosen) < len(set(picked)):
            raise Invalid("Something that you picked is no longer there. Pick again.")
        if len(chosen) > 1 and not self.settings.takes_several:
            raise Invalid("This part of the LMS takes one exercise at a time.")
        if not graded and (hidden := [choice.title for choice in chosen if choice.is_hidden]):
            raise Invalid(
                f"Students cannot see {hidden[0]} until it is assigned. Pick it as graded, or "
                "publish it for practice first."
            )
        platform = login.platform_of(
            session, context_of(session, self.access.course.id).platform_id
        )
        items = [self._item(choice, graded, launch_url) for choice in chosen]
        claims = {
            "iss": platform.client_id,
            "aud": platform.issuer,
            "nonce": secrets.token_hex(16),
            CORE + "message_type": "LtiDeepLinkingResponse",
            CORE + "version": "1.3.0",
            CORE + "deployment_id": self.deployment_id,
            DEEP_LINKING + "content_items": items,
        }
        if self.settings.data is not None:
            claims[DEEP_LINKING + "data"] = self.settings.data
        return keys.sign(session, claims)

    def _item(self, choice: Choice, graded: bool, launch_url: str) -> dict[str, Any]:
        kind, key, *_ = choice.exercise.split("/")
        is_practice = kind == "problem" and not graded
        item: dict[str, Any] = {
            "type": "ltiResourceLink",
            "title": choice.title,
            "url": launch_url,
            "custom": VARIABLES
            | {"exercise": f"practice/{key}" if is_practice else choice.exercise},
        }
        if choice.points and not is_practice and self.settings.accept_lineitem:
            item["lineItem"] = describe_column(choice.title, choice.points, choice.exercise)
        if choice.due_at:
            item["submission"] = {"endDateTime": choice.due_at}
        return item
