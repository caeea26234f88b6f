"""Runs one submission against the clock, in as many fresh jails as it takes."""

import math
import signal
from collections.abc import Callable
from dataclasses import dataclass
from types import TracebackType
from typing import Self

from msgspec.msgpack import Decoder
from msgspec.structs import replace

from tensortutor.grader.protocol import limits
from tensortutor.grader.protocol.data import NO_FILES, Files
from tensortutor.grader.protocol.errors import SlowLaneFull
from tensortutor.grader.protocol.messages import (
    CallModel,
    Load,
    ModelReply,
    Outcome,
    Position,
    Printed,
    Request,
    RunCases,
    Starting,
    Stop,
)
from tensortutor.grader.protocol.text import clip
from tensortutor.grader.supervisor.process import (
    TURN,
    Jail,
    JailExited,
    JailMisbehaved,
    MessageTooLarge,
    Usage,
)
from tensortutor.grader.supervisor.zygote import Zygote

_FROM_STUDENT: Decoder[object] = Decoder(
    Outcome | Printed | Position | Request | CallModel | Starting
)
_MOST_MESSAGES_PER_STEP = 2 * limits.PRINTED_CHARACTERS
# How many statements of a file may end a jail, and still be passed over.
_MOST_STOPS = 4
_MOST_RESULT_BYTES = 4 * limits.RESULT_BYTES
# Parts share this evenly, so that one with huge results costs the others nothing.
_RESULT_BYTES_OF_PARTS = 16 * limits.RESULT_BYTES
# Of a case's time, after that many timeouts in a row. Plain loops fit in a quarter, and code that
# hangs on case after case should not keep its author waiting.
_SHARE_AFTER_TIMEOUTS = (1, 1 / 4, 1 / 8, 1 / 16)
_CASES_THAT_OUTLAST_A_PAUSE = 6
_SIGNALS: dict[int, str] = {
    signal.SIGSEGV: "a segmentation fault",
    signal.SIGBUS: "a bus error",
    signal.SIGFPE: "an integer division by zero",
}
_SKIPPED = Outcome("skipped", message="Not run: the submission had used up its time.")


class _OutOfTime(Exception):
    pass


@dataclass
class _Budget:
    """What a submission may use, and has used. In a problem in parts, each part has its own."""

    case_seconds: float
    result_bytes: int = _MOST_RESULT_BYTES
    spent: float = 0.0
    timeouts_in_a_row: int = 0

    @property
    def seconds_left(self) -> float:
        return self.case_seconds * limits.CASES_WORTH_OF_TIME - self.spent


@dataclass(frozen=True)
class StandIns:
    """The parts whose calls go to the model. `answer` reports its seconds so far as it works."""

    places: tuple[int, ...]
    answer: Callable[[CallModel, Callable[[float], None]], ModelReply]


class Execution:
    """`on_slow` is asked, once, whether a job that has proved slow may go on."""

    def __init__(
        self,
        zygote: Zygote,
        load: Load,
        on_slow: Callable[[], bool] | None = None,
        files: Files = NO_FILES,
    ) -> None:
        self._zygote = zygote
        self._load = load
        self._on_slow = on_slow
        self._files = files
        self._is_slow = self._has_low_priority = False
        self._budget = _Budget(load.task.case_seconds)
        share = min(_MOST_RESULT_BYTES, _RESULT_BYTES_OF_PARTS // max(len(load.task.parts), 1))
        self._budgets = [_Budget(part.case_seconds, share) for part in load.task.parts]
        self._stand_ins: StandIns | None = None
        self._spent = 0.0
        self._step = Usage()
        self._jail: Jail | None = None
        self._start_jail()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._drop_jail()

    def load(self) -> tuple[Outcome, Outcome | None]:
        """How loading the file went, and then the expression if there is one."""
        loaded = self._await_loading()
        wanted = self._load.expression is not None and self._jail is not None
        self._load = replace(self._load, expression=None)
        return loaded, self._await_step(self._load.task.case_seconds) if wanted else None

    def run(
        self, cases: list[bytes], part: int | None = None, stand_ins: StandIns | None = None
    ) -> list[Outcome]:
        """Sends these inputs and returns only when every one of them has an outcome."""
        if part is not None and cases:
            self._turn_to(part)
        self._stand_ins = stand_ins
        places = stand_ins.places if stand_ins else ()
        outcomes: list[Outcome] = []
        while len(outcomes) < len(cases):
            if self._budget.seconds_left <= 0:
                outcomes.append(_SKIPPED)
            elif self._jail is None:
                if (loaded := self._load_again()).status != "returned":
                    outcomes.append(loaded)
            else:
                self._jail.send(RunCases(cases[len(outcomes) :], part, places))
                while self._jail is not None and len(outcomes) < len(cases):
                    outcomes.append(self._await_case(len(cases) - len(outcomes)))
        return outcomes

    def run_extra(
        self,
        cases: list[bytes],
        part: int | None = None,
        stand_ins: StandIns | None = None,
        seconds: float = math.inf,
    ) -> list[Outcome]:
        """As `run`, with a budget of their own. The rest are skipped once one has ended the jail,
        or they have taken `seconds`.
        """
        task = self._load.task
        budget = _Budget((task if part is None else task.parts[part]).case_seconds)
        outcomes: list[Outcome] = []
        if cases and self._jail is None:
            self._budget = _Budget(self._load.task.case_seconds)
            self._load_again()
        if cases and self._jail is not None:
            self._budget, self._stand_ins = budget, stand_ins
            self._jail.send(RunCases(cases, part, stand_ins.places if stand_ins else ()))
            # The judge has nothing to do until these are back, so its core is free for a fork.
            self._zygote.restock()
            while self._jail is not None and len(outcomes) < len(cases):
                outcomes.append(self._await_case(len(cases) - len(outcomes)))
                if budget.spent > seconds and len(outcomes) < len(cases):
                    self._drop_jail()
        return outcomes + [_SKIPPED] * (len(cases) - len(outcomes))

    def lower_priority(self) -> None:
        """Of this jail, and of any that take its place."""
        self._has_low_priority = True
        if self._jail is not None:
            self._jail.lower_priority()

    @property
    def seconds_spent(self) -> float:
        return self._spent

    def _await_loading(self) -> Outcome:
        """A statement that ends the jail is passed over in a fresh one, at no cost to the cases."""
        while True:
            self._statement: int | None = None
            loaded, stops = self._await_step(self._load.task.case_seconds), self._load.stops
            if self._jail is not None or self._statement is None or len(stops) == _MOST_STOPS:
                # A fresh jail leaves the demos out, and so may print less than the first did.
                prints = [loaded.printed, *(stop.outcome.printed for stop in stops)]
                return replace(loaded, printed=max(prints, key=len))
            self._budget.spent -= self._step.seconds
            self._load = replace(self._load, stops=(*stops, Stop(self._statement, loaded)))
            self._start_jail()

    def _turn_to(self, part: int) -> None:
        if self._jail is None and self._budgets[part].seconds_left > 0:
            # Another part ended the last jail, so this one does not pay for the next.
            self._budget = _Budget(self._load.task.case_seconds)
            self._load_again()
        self._budget = self._budgets[part]

    def _load_again(self) -> Outcome:
        self._start_jail()
        loaded = self.load()[0]
        if loaded.status != "returned":
            self._drop_jail()
        return loaded

    def _start_jail(self) -> None:
        self._jail = self._zygote.take()
        self._step_start = self._jail.usage()
        if self._has_low_priority:
            self._jail.lower_priority()
        self._jail.send(replace(self._load, file_sizes=self._jail.provide(self._files)))

    def _drop_jail(self) -> None:
        if self._jail is not None:
            self._jail.close()
            self._jail = None

    def _await_case(self, left: int) -> Outcome:
        assert self._jail is not None
        if left > _CASES_THAT_OUTLAST_A_PAUSE:
            self._jail.let_messages_gather()
        budget = self._budget
        share = _SHARE_AFTER_TIMEOUTS[: budget.timeouts_in_a_row + 1][-1]
        outcome = self._await_step(budget.case_seconds * share)
        budget.timeouts_in_a_row = (
            budget.timeouts_in_a_row + 1 if outcome.status == "timeout" else 0
        )
        if outcome.status == "returned" and (turn := TURN.get()):
            turn.note_result()
        if outcome.status == "memory":
            self._drop_jail()
        return outcome

    def _await_step(self, limit: float) -> Outcome:
        assert self._jail is not None
        self._limit = min(limit, self._budget.seconds_left)
        self._printed = ""
        self._line: int | None = None
        self._step = Usage()
        try:
            outcome = self._receive_outcome(self._jail)
            now = self._jail.usage()
            self._step, self._step_start = now - self._step_start, now
        except (_OutOfTime, JailExited, JailMisbehaved) as ending:
            outcome = self._explain(ending)
            self._drop_jail()
        self._spent += self._step.seconds
        self._budget.spent += self._step.seconds
        return replace(
            outcome,
            message=clip(outcome.message, 2000),
            remark=clip(outcome.remark, 1000),
            traceback=clip(outcome.traceback, 4000),
            printed=clip(self._printed, limits.PRINTED_CHARACTERS),
        )

    def _receive_outcome(self, jail: Jail) -> Outcome:
        messages = 0
        while messages < _MOST_MESSAGES_PER_STEP:
            message = jail.receive(_FROM_STUDENT, limits.RESULT_BYTES, self._watch)
            if isinstance(message, Outcome):
                self._budget.result_bytes -= len(message.evidence) + len(message.notes)
                if self._budget.result_bytes < 0:
                    raise MessageTooLarge
                return message
            # A training loop makes many calls, and the clock alone bounds those.
            messages += not isinstance(message, CallModel | Starting)
            if isinstance(message, CallModel):
                jail.send(self._call_model(message))
            elif isinstance(message, Starting):
                self._statement, self._line = message.place, None
            elif isinstance(message, Position):
                self._line = message.line
            elif len(self._printed) <= limits.PRINTED_CHARACTERS:
                self._printed += message.text
            self._watch()
        raise JailMisbehaved

    def _call_model(self, call: CallModel) -> ModelReply:
        if self._stand_ins is None or call.part not in self._stand_ins.places:
            raise JailMisbehaved
        start = self._step_start

        def charge(seconds: float) -> None:
            self._step_start = start - Usage(cpu=seconds)
            if self._on_slow and seconds > limits.SLOW_AFTER_SECONDS:
                # Only to make room. A refusal takes effect once the judge has answered.
                self._on_slow()
            self._check_time()

        return self._stand_ins.answer(call, charge)

    def _check_time(self) -> None:
        assert self._jail is not None
        self._step = self._jail.usage() - self._step_start
        if self._step.seconds > self._limit:
            raise _OutOfTime

    def _watch(self) -> None:
        assert self._jail is not None
        self._check_time()
        is_slow = self._spent + self._step.seconds > limits.SLOW_AFTER_SECONDS
        if is_slow and self._on_slow and not self._is_slow:
            if not self._on_slow():
                raise SlowLaneFull
            self._is_slow = True

    def _explain(self, ending: Exception) -> Outcome:
        if isinstance(ending, _OutOfTime):
            return Outcome("timeout", message=self._explain_timeout(), line=self._line)
        if isinstance(ending, MessageTooLarge):
            message = f"The result is larger than {limits.RESULT_BYTES // 2**20} MiB."
        elif not isinstance(ending, JailExited):
            message = "Your code interfered with its connection to the grader."
        elif ending.code >= 0:
            message = f"Your code ended the process (exit code {ending.code}) instead of returning."
        else:
            message = f"Python crashed with {_SIGNALS.get(-ending.code, 'a fatal signal')}."
        return Outcome("error", message=message)

    def _explain_timeout(self) -> str:
        stopped = f"Stopped after {self._limit:.2g} s" + (
            f", at line {self._line}" if self._line else ""
        )
        if self._step.asleep > self._step.cpu:
            return f"{stopped}: your code was sleeping or waiting. Remove the sleep."
        if len(self._printed) > limits.PRINTED_CHARACTERS:
            return f"{stopped}: your code kept printing. Is there a print in an endless loop?"
        return f"{stopped}: your code was still running. Does every loop end?"
