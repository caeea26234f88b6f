"""One program's way through a problem's cases, between its jails and a judge."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from tensortutor.grader.protocol.bundle import Bundle
from tensortutor.grader.protocol.data import Files
from tensortutor.grader.protocol.errors import (
    ProblemFault,
    UnreadableFile,
)
from tensortutor.grader.protocol.messages import (
    Draw,
    Drawn,
    Load,
    Outcome,
    Outcomes,
    SearchStep,
    StartSearch,
    Task,
)
from tensortutor.grader.protocol.package import ProblemPackage
from tensortutor.grader.protocol.report import CaseReport, Report
from tensortutor.grader.protocol.source import program_in
from tensortutor.grader.supervisor.execution import Execution
from tensortutor.grader.supervisor.further_inputs import (
    needing_a_counterexample,
    run_hidden,
    search,
)
from tensortutor.grader.supervisor.judges import Judge, Judges
from tensortutor.grader.supervisor.parts import Retries, run_parts, stand_ins_for
from tensortutor.grader.supervisor.zygote import Zygote

OnSlow = Callable[[], bool]


def task_of(judge: Judge) -> Task:
    if judge.task is None:
        raise ProblemFault("The problem names no entry point.", "problem.py")
    return judge.task


@dataclass
class CodeJob:
    package: ProblemPackage
    source: str
    files: Files
    draw: Draw
    expression: str | None
    on_slow: OnSlow | None
    always_stand_in: bool = False

    def loading(self, task: Task) -> tuple[Load, Files]:
        """What a student's jail is given. Raises UnreadableFile."""
        bundle = Bundle.read(program_in(self.source))
        probe = self.package.files.get("probe.py", "")
        load = Load(task, probe, bundle.main, self.expression, problem=self.package.slug)
        # A student's own copy of a provided file gives way, so all are graded with the same one.
        files = {**bundle.module_files(), **self.files, **self.package.group("provided")}
        return load, files

    def run(self, zygote: Zygote, judges: Judges, judge: Judge) -> Outcomes:
        task = task_of(judge)
        inputs = list[Drawn] if task.parts else Drawn
        # The judge draws the inputs, and works out its own results, while the student's code runs.
        judge.send(self.draw)
        try:
            load, files = self.loading(task)
        except UnreadableFile as error:
            judge.receive(inputs)
            return Outcomes(Outcome("error", message=str(error)), None, [])
        with Execution(zygote, load, self.on_slow, files) as execution:
            drawn = judge.receive(inputs)
            loaded, evaluated = execution.load()
            if loaded.status != "returned":
                return Outcomes(loaded, evaluated, [])
            if task.parts:
                self._by_part = run_parts(execution, judge, drawn)
            else:
                # Hidden inputs go in only when all that the student will be shown has come out.
                self._by_part = [run_hidden(execution, judge, drawn, execution.run(drawn.visible))]
                drawn = [drawn]
        self._again = partial(
            Execution, zygote, replace(load, expression=None), self.on_slow, files
        )
        self._stand_ins = Retries(
            self.package, judges, judge, self._again, drawn, self._by_part, self.always_stand_in
        ).run()
        listed, samples = [], {}
        for place, (each, outcomes) in enumerate(zip(drawn, self._by_part, strict=True)):
            count = len(each.visible) + len(each.hidden)
            listed += outcomes[:count]
            samples[place] = outcomes[count:]
        return Outcomes(loaded, evaluated, listed, self._stand_ins, samples)

    def search(self, judges: Judges, judge: Judge, report: Report) -> CaseReport | None:
        """After `run`, and where only hidden cases fail: a small failing input to show."""
        names = [part.name for part in task_of(judge).parts]
        hidden_too = not self.package.has_secret_data
        for name in needing_a_counterexample(report):
            place = names.index(name) if names else 0
            step = judge.ask(StartSearch(place, self._by_part[place], hidden_too), SearchStep)
            if not step.inputs:
                continue
            places = self._stand_ins.get(place)
            stand_ins = stand_ins_for(self.package, judges, places) if places else None
            with self._again() as execution:
                if found := search(execution, judge, step, place if names else None, stand_ins):
                    return replace(found, part=name)
        return None
