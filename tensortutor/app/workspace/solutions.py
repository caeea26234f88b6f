"""A model solution reaches a student only through `read_solution`."""

import ast
import re

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from tensortutor.app import markdown
from tensortutor.app.accounts.models import User
from tensortutor.app.assignments.rules import may_see_solution, withheld_problems
from tensortutor.app.catalog.models import Problem
from tensortutor.app.database import now
from tensortutor.app.errors import Forbidden, NotFound
from tensortutor.app.workspace.hints import help_taken_for_update
from tensortutor.app.workspace.models import HelpTaken
from tensortutor.app.workspace.progress import has_solved

# A pattern, because a starter need not parse.
_DEFINED = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)


class Solution(BaseModel):
    explanation: str = Field(description="Markdown.", examples=["Each window is one product."])
    code: str = Field(examples=["import torch\n"])
    html: str = Field(description="The explanation, and then the highlighted code.")


def read_solution(session: Session, user: User, problem: Problem) -> Solution:
    """The course is asked every time: an assignment hides a solution that was once earned, too."""
    if problem.kind != "code":
        raise NotFound("A worksheet's worked solution is on its own page.")
    source = problem.version.package.files.get("solution.py")
    if source is None:
        raise NotFound("This practice problem has no model solution.", code="no-solution")
    solved = has_solved(session, user, problem)
    rule = may_see_solution(session, user, problem, solved=solved)
    if not rule:
        raise Forbidden(rule.refusal, code="solution-withheld")
    explanation, code = _split_docstring(source)
    if any(_gives_away(code, other) for other in withheld_problems(session, user)):
        raise Forbidden(
            "Your course has assigned a problem that this code solves, so it is hidden for now.",
            code="solution-withheld",
        )
    taken = session.get(HelpTaken, (user.id, problem.id))
    if not (solved or rule.released or (taken and taken.gave_up_at)):
        raise Forbidden("Solve the problem, or give up, to see its solution.", code="not-solved")
    html = markdown.render(explanation) + markdown.highlight(code)
    return Solution(explanation=explanation, code=code, html=str(html))


def give_up(session: Session, user: User, problem: Problem) -> Solution:
    """Raises, so that nothing is committed, where the course does not allow it."""
    taken = help_taken_for_update(session, user, problem)
    taken.gave_up_at = taken.gave_up_at or now()
    return read_solution(session, user, problem)


def _gives_away(code: str, problem: Problem) -> bool:
    """A copy's solution solves its original, and a network's solution holds that of its block."""
    files = problem.version.package.files
    if set(_DEFINED.findall(code)) & set(_DEFINED.findall(files.get("starter.py", ""))):
        return True
    solution = _split_docstring(files.get("solution.py", ""))[1]
    return ast.dump(ast.parse(solution)) == ast.dump(ast.parse(code))


def _split_docstring(source: str) -> tuple[str, str]:
    module = ast.parse(source)
    explanation = ast.get_docstring(module)
    if explanation is None:
        return "", source
    code_lines = source.split("\n")[module.body[0].end_lineno :]
    return explanation, "\n".join(code_lines).lstrip("\n")
