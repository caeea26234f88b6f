"""What the pages and the API both show."""

from sqlalchemy.orm import Session

from tensortutor.app.catalog.access import TEACHING_ORDER
from tensortutor.app.catalog.models import Problem
from tensortutor.app.insight.figures import common_mistakes, figures_of
from tensortutor.app.insight.grouper import Grouper
from tensortutor.app.insight.groups import count_waiting
from tensortutor.app.insight.schemas import Figures, ProblemInsight
from tensortutor.app.insight.scope import problems_of
from tensortutor.app.paging import Page, PageRequest, paginate


def overview(session: Session, course_id: int, paging: PageRequest) -> Page[Figures]:
    problems = paginate(session, problems_of(course_id), paging, lambda p: p, *TEACHING_ORDER)
    return Page(items=figures_of(session, course_id, problems.items), next=problems.next)


def insight(session: Session, grouper: Grouper, course_id: int, problem: Problem) -> ProblemInsight:
    [figures] = figures_of(session, course_id, [problem])
    if waiting := count_waiting(session, course_id, problem):
        grouper.search_all_soon()
    mistakes = common_mistakes(session, course_id, problem)
    return ProblemInsight(**dict(figures), mistakes=mistakes, waiting=waiting)
