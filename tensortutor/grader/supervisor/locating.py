"""Carries a search's steps between its judge and the jails that hold the student's code.

These processes all end with the search. What the jails print or raise
goes no further than the judge.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from tensortutor.grader.protocol.data import Files
from tensortutor.grader.protocol.edits import Found, Locate, Shapes, Step, Stepped, TraceShapes
from tensortutor.grader.protocol.messages import Load
from tensortutor.grader.protocol.package import ProblemPackage
from tensortutor.grader.protocol.report import Report
from tensortutor.grader.supervisor.execution import Execution
from tensortutor.grader.supervisor.judges import Judge, Judges
from tensortutor.grader.supervisor.parts import stand_ins_for
from tensortutor.grader.supervisor.zygote import Zygote

# CPU time, of the judge and the jails together.
SEARCH_SECONDS = 2.6
_LEAST_SECONDS_FOR_A_PART = 0.5
_NOT_BEGUN = ("not-implemented", "starter-unchanged")


def is_worth_a_search(report: Report) -> bool:
    """Not so for a pass, a file that did not load, or work that is not begun."""
    return bool(_failed_parts(report))


def _failed_parts(report: Report) -> list[str]:
    """Without parts, the only one is ""."""
    causes = {part.name: part.diagnosis for part in report.parts} or {"": report.diagnosis}
    wrong = {case.part for case in report.cases if case.status in ("failed", "error", "banned")}
    return [
        name
        for name, cause in causes.items()
        if name in wrong and not (cause and cause.id in _NOT_BEGUN)
    ]


def _needed(found: list[Found]) -> list[int]:
    """A line of another part is worth more than a second place for one fix."""
    return sorted({line for each in found for line in each.lines if line not in each.rivals})


@dataclass
class Searches:
    """For the submission that `load` holds. `judge` serves nothing else."""

    package: ProblemPackage
    zygote: Zygote
    judges: Judges
    judge: Judge
    load: Load
    files: Files
    seed: int
    in_background: bool
    _spent: float = 0.0

    def lines(self, report: Report) -> Found:
        """In a problem in parts, of the first parts that fail, while lines and time are left."""
        found: list[Found] = []
        for name in _failed_parts(report):
            left = SEARCH_SECONDS - self._spent - self.judge.jail.usage().cpu
            if len(_needed(found)) > 1 or left < _LEAST_SECONDS_FOR_A_PART:
                break
            failed = [c.name for c in report.cases if c.part == name and c.status != "passed"]
            request = Locate(
                self.load.source,
                self.seed,
                self._place(name),
                not self.package.has_secret_data,
                left,
                failed,
            )
            stand_ins = next((part.stand_ins for part in report.parts if part.name == name), [])
            if (each := self._carry(request, stand_ins, Found)).lines:
                found.append(each)
        lines = _needed(found)
        if len(found) < 2 or len(lines) != 2:
            return found[0] if found else Found()
        fixes = [fix for each in found for fix in each.fixes] if all(f.fixes for f in found) else []
        return Found(lines, "Each of these lines is at fault in a part of its own.", fixes)

    def shapes(self, case: str, stand_ins: Sequence[str]) -> Shapes:
        place = self._place(case.rpartition("/")[0])
        task = self.load.task
        if task.parts and place is None:
            return Shapes()
        seconds = SEARCH_SECONDS + (task if place is None else task.parts[place]).case_seconds
        request = TraceShapes(
            self.load.source,
            self.seed,
            place,
            not self.package.has_secret_data,
            seconds,
            case,
            self.package.statement,
        )
        shapes: Shapes = self._carry(request, stand_ins, Shapes)
        return shapes

    def _place(self, part: str) -> int | None:
        return next((n for n, each in enumerate(self.load.task.parts) if each.name == part), None)

    def _carry(self, request: Locate | TraceShapes, replaced: Sequence[str], result: type) -> Any:
        # Only a part that this one builds on, which grading would replace too.
        uses = () if request.part is None else self.load.task.parts[request.part].uses
        places = tuple(place for place in uses if self.load.task.parts[place].name in replaced)
        stand_ins = stand_ins_for(self.package, self.judges, places) if places else None
        executions: dict[bool, Execution] = {}
        with ExitStack() as stack:
            step = self.judge.ask(request, Step | result)
            while isinstance(step, Step):
                if step.borrowed not in executions:
                    executions[step.borrowed] = stack.enter_context(self._execution())
                    executions[step.borrowed].load()
                (outcome,) = executions[step.borrowed].run_extra(
                    [step.tries], request.part, stand_ins
                )
                seconds = sum(each.seconds_spent for each in executions.values())
                step = self.judge.ask(Stepped(outcome.evidence, seconds), Step | result)
        self._spent += sum(each.seconds_spent for each in executions.values())
        return step

    def _execution(self) -> Execution:
        execution = Execution(self.zygote, replace(self.load, for_edits=True), files=self.files)
        if self.in_background:
            execution.lower_priority()
        return execution
