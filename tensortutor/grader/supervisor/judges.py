"""The supervisor's end of the judges. They run instructors' code, so they are jailed too."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import msgspec
from msgspec.msgpack import Decoder

from tensortutor.grader.protocol import limits
from tensortutor.grader.protocol.errors import ProblemFault, ProblemTimeout, SlowLaneFull
from tensortutor.grader.protocol.layout import LONGEST_NAME
from tensortutor.grader.protocol.messages import Answer, Fault, OpenProblem, Request, Task
from tensortutor.grader.protocol.package import ProblemPackage
from tensortutor.grader.protocol.text import clip
from tensortutor.grader.supervisor.memory import is_half_free
from tensortutor.grader.supervisor.process import Jail, JailExited, JailMisbehaved
from tensortutor.grader.supervisor.zygote import Zygote

# Starting a judge costs as much as several verdicts, and keeping one about 25 MB. More than the
# fewest are kept only while they are in use and there is memory to spare.
_FEWEST_KEPT, _MOST_KEPT = 12, 96
_IN_USE_SECONDS = 300
# Past its limit, a judge has this long to say where it is.
_LAST_WORD_SECONDS = 0.2
_MOST_ANSWER_BYTES = limits.INPUT_BYTES + limits.RESULT_BYTES
_FROM_JUDGE: Decoder[object] = Decoder(Answer | Fault | Request)


class Judge:
    """One problem version, loaded. Serves one job at a time."""

    def __init__(self, jail: Jail, package: ProblemPackage) -> None:
        self.digest = package.digest
        self.jail = jail
        self.last_used = time.monotonic()
        self._seconds = limits.JUDGE_SECONDS
        self._is_late = False
        names = ("probe.py", "problem.py", "reference.py", "solution.py", "starter.py")
        files = {name: package.files[name] for name in names if name in package.files}
        sizes = jail.provide(package.group("provided", "secret", "solution"))
        opening = OpenProblem(package.about.kind, files, package.about.practice, sizes)
        self.task: Task | None = self.ask(opening, Task | None)
        if self.task is not None:
            self._seconds += self.task.submission_seconds
            self._seconds += sum(part.case_seconds for part in self.task.parts)

    def ask(
        self, request: object, reply_type: Any, on_slow: Callable[[], object] | None = None
    ) -> Any:
        """`on_slow` hears of a long request, so that its job can make room. The judge goes on."""
        self.send(request)
        return self.receive(reply_type, on_slow)

    def send(self, request: object) -> None:
        self._started = self.jail.usage()
        self.jail.send(request)

    def receive(self, reply_type: Any, on_slow: Callable[[], object] | None = None) -> Any:
        try:
            watch = partial(self._watch, on_slow)
            message = self.jail.receive(_FROM_JUDGE, _MOST_ANSWER_BYTES, watch)
            if self._is_late:
                raise self._timeout(message)
            if isinstance(message, Fault):
                raise ProblemFault(
                    clip(message.message, 2000), message.file[:LONGEST_NAME], message.line
                )
            return msgspec.msgpack.decode(message.payload, type=reply_type)
        except JailExited as error:
            raise ProblemFault(
                "The problem's code crashed or ended its process. It may have needed more than "
                f"its {limits.MEMORY_BYTES // 2**20} MiB of memory."
            ) from error
        except (JailMisbehaved, msgspec.MsgspecError, ValueError, RecursionError) as error:
            raise ProblemFault("The problem's code gave a reply too large or malformed.") from error

    @property
    def seconds_on_request(self) -> float:
        return (self.jail.usage() - self._started).seconds

    def _watch(self, on_slow: Callable[[], object] | None) -> None:
        seconds = self.seconds_on_request
        if on_slow and seconds > limits.SLOW_AFTER_SECONDS:
            on_slow()
        if self._is_late and seconds > self._seconds + _LAST_WORD_SECONDS:
            raise self._timeout(None)
        if seconds > self._seconds and not self._is_late:
            self._is_late = True
            self.jail.ask_where()

    def _timeout(self, last_word: object) -> ProblemTimeout:
        message = f"The problem's code ran for more than {self._seconds:g} s."
        if isinstance(last_word, Fault):
            return ProblemTimeout(message, last_word.file[:LONGEST_NAME], last_word.line)
        return ProblemTimeout(message)


class Judges:
    """Lends judges, and keeps the most recently used ones warm."""

    def __init__(self, zygote: Zygote) -> None:
        self._zygote = zygote
        self._idle: list[Judge] = []
        self._lock = threading.Lock()

    @contextmanager
    def borrow(self, package: ProblemPackage) -> Iterator[Judge]:
        judge = self._take_idle(package.digest) or self._open(package)
        try:
            yield judge
        except SlowLaneFull:
            self._keep(judge)
            raise
        except BaseException:
            # It may be dead, or in the middle of a reply.
            judge.jail.close()
            raise
        self._keep(judge)

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().jail.close()

    def _take_idle(self, digest: str) -> Judge | None:
        with self._lock:
            for index in reversed(range(len(self._idle))):
                if self._idle[index].digest == digest:
                    judge = self._idle.pop(index)
                    if judge.jail.is_quiet():
                        return judge
                    judge.jail.close()
        return None

    def _open(self, package: ProblemPackage) -> Judge:
        jail = self._zygote.take()
        try:
            return Judge(jail, package)
        except BaseException:
            jail.close()
            raise

    def _keep(self, judge: Judge) -> None:
        judge.last_used = time.monotonic()
        most = _MOST_KEPT if len(self._idle) >= _FEWEST_KEPT and is_half_free() else _FEWEST_KEPT
        unused = judge.last_used - _IN_USE_SECONDS
        with self._lock:
            self._idle.append(judge)
            while len(self._idle) > (most if self._idle[0].last_used > unused else _FEWEST_KEPT):
                self._idle.pop(0).jail.close()
