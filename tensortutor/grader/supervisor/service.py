"""The supervisor, as the rest of the product sees it."""

import logging
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from types import TracebackType
from typing import Any, Self, TypeVar, overload

import msgspec
from msgspec.structs import replace

from tensortutor.grader.protocol import limits
from tensortutor.grader.protocol.data import NO_FILES, Files
from tensortutor.grader.protocol.edits import Found, Shapes
from tensortutor.grader.protocol.errors import (
    GraderFault,
    JailUnavailable,
    ProblemFault,
    UnreadableFile,
)
from tensortutor.grader.protocol.messages import (
    Assess,
    Draw,
    Load,
    MatchFingerprint,
    Outcome,
    TakeFingerprint,
    Task,
)
from tensortutor.grader.protocol.package import ProblemPackage
from tensortutor.grader.protocol.report import Report
from tensortutor.grader.protocol.source import same_code
from tensortutor.grader.supervisor.code_job import CodeJob, OnSlow, task_of
from tensortutor.grader.supervisor.execution import Execution
from tensortutor.grader.supervisor.import_service import PackageImport, SlowImport
from tensortutor.grader.supervisor.judges import Judge, Judges
from tensortutor.grader.supervisor.locating import Searches, is_worth_a_search
from tensortutor.grader.supervisor.parts import no_such_part
from tensortutor.grader.supervisor.proof import prove
from tensortutor.grader.supervisor.zygote import Zygote
from tensortutor.grader.worksheets.messages import Mark

log = logging.getLogger(__name__)

T = TypeVar("T")


class Grader:
    """Blocking and thread-safe. Every method may raise GraderFault, which is never a score."""

    def __init__(self, has_packages: bool = False) -> None:
        # An admin's packages would slow every fork, so they are in a second grader's zygote.
        # That starts when a job first imports one.
        self._with_packages = None if has_packages else Grader(has_packages=True)
        self._lock = threading.Lock()
        self._running: tuple[Zygote, Judges] | None = None
        self._closed = False

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    @property
    def ready(self) -> bool:
        """Whether the jail has been proved. A zygote that died is replaced by the next job."""
        return self._running is not None

    def start(self) -> None:
        """Raises JailUnavailable where code cannot be confined."""
        self._closed = False
        if self._with_packages:
            self._with_packages._closed = False
        self._processes()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop()
        if self._with_packages:
            self._with_packages.close()

    def grade(
        self,
        package: ProblemPackage,
        source: str,
        seed: int,
        *,
        files: Files = NO_FILES,
        hidden: bool = True,
        expression: str | None = None,
        on_slow: OnSlow | None = None,
        part: str | None = None,
        always_stand_in: bool = False,
        counterexample: bool = True,
    ) -> Report:
        """Without `hidden`, only the visible cases run. `Execution` explains `on_slow`.

        `source` may be a Bundle's code. `files` are its weights, and any modules that it lacks.
        With `part`, the report is of that part alone, and is an error if there is no such part.
        """
        if package.about.kind == "worksheet":
            if not hidden:
                raise ValueError("A worksheet cannot be run: that would mark it for free.")
            return self.ask(package, Mark(source), Report)
        is_starter = same_code(source, package.starter)
        names = [] if part is None else [each.name for each in self.task(package).parts]
        if part is not None and part not in names:
            return no_such_part(part, names)
        draw = Draw(seed, hidden, None if part is None else names.index(part))
        job = CodeJob(
            package, source, files, draw, expression, on_slow and cache(on_slow), always_stand_in
        )
        reports: list[Report] = []

        def work(zygote: Zygote, judges: Judges, judge: Judge) -> Report:
            reports.clear()
            outcomes = job.run(zygote, judges, judge)
            reports.append(judge.ask(Assess(outcomes, is_starter), Report, job.on_slow))
            found = job.search(judges, judge, reports[0]) if counterexample else None
            return replace(reports[0], counterexample=found)

        try:
            report: Report = self._with_judge(package, work)
        except ProblemFault:
            if not reports:
                raise
            # The problem's code hung or crashed on an input of the search. The verdict stands.
            return reports[0]
        return report

    def locate(
        self,
        package: ProblemPackage,
        source: str,
        seed: int,
        report: Report,
        *,
        files: Files = NO_FILES,
        in_background: bool = False,
    ) -> Found:
        """The lines at fault in code that got this report with this seed. Takes up to 3 s."""
        if package.about.kind == "worksheet" or not is_worth_a_search(report):
            return Found()
        job = CodeJob(package, source, files, Draw(seed, False), None, None)
        return self._search(job, in_background, lambda each: each.lines(report)) or Found()

    def shapes(
        self,
        package: ProblemPackage,
        source: str,
        seed: int,
        case: str,
        *,
        files: Files = NO_FILES,
        stand_ins: Sequence[str] = (),
    ) -> Shapes:
        """Each line's tensor shapes on one visible case. `stand_ins` are as in the report."""
        if package.about.kind == "worksheet":
            return Shapes()
        job = CodeJob(package, source, files, Draw(seed, False), None, None)
        return self._search(job, False, lambda each: each.shapes(case, stand_ins)) or Shapes()

    def _search(self, job: CodeJob, in_background: bool, work: Callable[[Searches], T]) -> T | None:
        """None where the code cannot be read, or the problem fails on an input of the search."""

        def search(zygote: Zygote, judges: Judges) -> T:
            with closing(zygote.take()) as jail:
                if in_background:
                    jail.lower_priority()
                judge = Judge(jail, job.package)
                load, files = job.loading(task_of(judge))
                return work(
                    Searches(
                        job.package,
                        zygote,
                        judges,
                        judge,
                        load,
                        files,
                        job.draw.seed,
                        in_background,
                    )
                )

        try:
            return self._with_processes(search)
        except UnreadableFile:
            return None
        except ProblemFault as fault:
            log.warning("A search in %s failed: %s", job.package.slug, fault)
            return None

    def fingerprint(
        self,
        package: ProblemPackage,
        source: str,
        seed: int,
        on_slow: OnSlow | None = None,
        files: Files = NO_FILES,
    ) -> bytes | None:
        """A wrong submission's evidence, to store. None where it shows no wrong value."""
        if package.about.kind == "worksheet":
            return None
        job = CodeJob(package, source, files, Draw(seed, True), None, on_slow and cache(on_slow))

        def work(zygote: Zygote, judges: Judges, judge: Judge) -> Any:
            request = TakeFingerprint(job.run(zygote, judges, judge))
            return judge.ask(request, bytes | None, job.on_slow)

        fingerprint: bytes | None = self._with_judge(package, work)
        return fingerprint

    def same_behaviour(
        self, package: ProblemPackage, fingerprint: bytes, candidates: Sequence[bytes]
    ) -> int | None:
        """The index of the first candidate, taken with the same seed, that shows the same."""
        index: int | None = self.ask(
            package, MatchFingerprint(fingerprint, list(candidates)), int | None
        )
        return index if index is not None and 0 <= index < len(candidates) else None

    @overload
    def ask(self, package: ProblemPackage, request: object, reply_type: type[T]) -> T: ...
    @overload
    def ask(self, package: ProblemPackage, request: object, reply_type: Any) -> Any: ...
    def ask(self, package: ProblemPackage, request: object, reply_type: Any) -> Any:
        """Put one request to the problem's judge."""
        return self._with_judge(
            package, lambda zygote, judges, judge: judge.ask(request, reply_type)
        )

    def task(self, package: ProblemPackage) -> Task:
        """What a coding problem asks for, with its parts."""
        task: Task = self._with_judge(package, lambda zygote, judges, judge: task_of(judge))
        return task

    def read_value(self, source: str, name: str, value_type: type[T]) -> T:
        """Run a program in a student's jail, and return one of its variables as plain data.

        Raises UnreadableFile if the program fails, or the value is not of that type.
        """
        load = Load(Task(name, (), limits.CASE_SECONDS), "", source, as_data=True)

        def run(zygote: Zygote, judges: Judges) -> Outcome:
            with Execution(zygote, load) as execution:
                return execution.load()[0]

        outcome = self._with_processes(run)
        if outcome.status != "returned":
            raise UnreadableFile(outcome.message)
        try:
            return msgspec.json.decode(outcome.evidence, type=value_type)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            raise UnreadableFile(f"{name}: {error}".replace("`$", f"`{name}")) from error

    def _with_judge(
        self, package: ProblemPackage, work: Callable[[Zygote, Judges, Judge], Any]
    ) -> Any:
        def borrowing(zygote: Zygote, judges: Judges) -> Any:
            with judges.borrow(package) as judge:
                return work(zygote, judges, judge)

        return self._with_processes(borrowing)

    def _with_processes(self, work: Callable[[Zygote, Judges], T]) -> T:
        zygote, judges = self._processes()
        # This ends: only jails forked before the preload can ask for it.
        while True:
            with zygote.job():
                try:
                    return work(zygote, judges)
                except SlowImport:
                    zygote.preload_slow_imports()
                except PackageImport:
                    assert self._with_packages is not None
                    return self._with_packages._with_processes(work)

    def _processes(self) -> tuple[Zygote, Judges]:
        with self._lock:
            if self._closed:
                raise GraderFault("The grader has been shut down.")
            if self._running is None or not self._running[0].alive:
                self._stop()
                zygote = _start_proved_zygote(has_packages=self._with_packages is None)
                self._running = zygote, Judges(zygote)
            return self._running

    def _stop(self) -> None:
        if self._running is not None:
            (zygote, judges), self._running = self._running, None
            judges.close()
            zygote.close()


def _start_proved_zygote(has_packages: bool) -> Zygote:
    if sys.platform != "linux":
        raise JailUnavailable("Grading needs Linux. On macOS and Windows, use Docker or WSL2.")
    zygote = Zygote(has_packages)
    try:
        prove(zygote)
    except JailUnavailable:
        zygote.close()
        raise
    zygote.restock()
    return zygote
