"""The warm process that every jail is forked from. Trusts only the supervisor's orders."""

import contextlib
import os
import select
import signal
import socket
from typing import NoReturn

import torch
from msgspec.msgpack import Decoder

from tensortutor.grader.jail import heap
from tensortutor.grader.jail.channel import Channel
from tensortutor.grader.jail.confine import CHANNEL_FD, Confinement
from tensortutor.grader.jail.importer import Importer
from tensortutor.grader.jail.orders import EXIT_CODE, ORDER, READY, Order, ending
from tensortutor.grader.jail.preload import preload, preload_slow_imports
from tensortutor.grader.judge.server import serve_as_judge
from tensortutor.grader.protocol.errors import JailUnavailable
from tensortutor.grader.protocol.messages import Hello, Load, OpenProblem
from tensortutor.grader.student.rehearsal import rehearse
from tensortutor.grader.student.runner import serve_as_student

_ROLE: Decoder[Load | OpenProblem] = Decoder(Load | OpenProblem)
_FORKS_THAT_REPAY_HUGE_PAGES = 12
# A fifth of the web process's weight. Every student waits for that process, and one for a jail.
_NICENESS = 7


class Zygote:
    def __init__(self, control: socket.socket, packages: list[str]) -> None:
        """Raises JailUnavailable where a fork cannot be confined, or cannot work once it is."""
        preload(packages)
        rehearse()
        self._control = control
        self._confinement = Confinement()
        # A child is reaped only once killed, so until then its pid cannot pass to another process.
        self._dying: set[int] = set()
        self._forks = 0
        heap.freeze()
        os.nice(_NICENESS)
        _try_a_jail(self._confinement)

    def serve(self) -> NoReturn:
        with contextlib.suppress(ConnectionError):
            self._control.send(READY)
            self._obey()
        # Every jail dies with us, and there is nothing to save.
        os._exit(0)

    def _obey(self) -> None:
        while True:
            self._dying = {pid for pid in self._dying if not os.waitpid(pid, os.WNOHANG)[0]}
            if self._dying and not select.select([self._control], [], [], 0.05)[0]:
                continue
            data, descriptors, _, _ = socket.recv_fds(self._control, ORDER.size, 1)
            if not data:
                return
            order, pid = ORDER.unpack(data)
            if order in (Order.FORK, Order.FORK_AND_REHEARSE):
                self._fork(descriptors[0], rehearses=order == Order.FORK_AND_REHEARSE)
            elif order == Order.PRELOAD:
                self._preload()
            else:
                self._kill(pid, report=order == Order.AWAIT)

    def _fork(self, channel_fd: int, rehearses: bool) -> None:
        if self._confinement.fork() == 0:
            _become_jail(self._confinement, channel_fd, rehearses)
        # If the fork failed, this is how the supervisor learns of it.
        os.close(channel_fd)
        self._forks += 1
        if self._forks == _FORKS_THAT_REPAY_HUGE_PAGES:
            heap.collapse_into_huge_pages()

    def _preload(self) -> None:
        preload_slow_imports()
        heap.freeze()
        self._confinement.measure_zygote()
        self._forks = 0

    def _kill(self, pid: int, report: bool) -> None:
        os.kill(pid, signal.SIGKILL)
        if report:
            self._control.send(EXIT_CODE.pack(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))
        else:
            self._dying.add(pid)


def _try_a_jail(confinement: Confinement) -> None:
    """A jail that dies before its Hello cannot say why, so the first one is watched from here."""
    reading, writing = os.pipe()
    if (pid := confinement.fork()) == 0:
        try:
            os.dup2(writing, CHANNEL_FD)
            confinement.enter(CHANNEL_FD)
            rehearse()
        except JailUnavailable as error:
            os.write(CHANNEL_FD, str(error).encode())
        except Exception as error:
            os.write(CHANNEL_FD, _unfit_torch(f"raises {error!r}").encode())
        finally:
            os._exit(0)
    os.close(writing)
    if pid < 0:
        raise JailUnavailable("No process can be started. Raise the limit on processes or memory.")
    with os.fdopen(reading) as pipe:
        complaint = pipe.read()
    if code := os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]):
        complaint = _unfit_torch(ending(code))
    if complaint:
        raise JailUnavailable(complaint)


def _unfit_torch(symptom: str) -> str:
    return (
        f"PyTorch {torch.__version__}, in {torch.__path__[0]}, {symptom} once it is confined: this "
        "build needs something that a jail refuses. Use the one that `make install` installs."
    )


def _become_jail(confinement: Confinement, channel_fd: int, rehearses: bool) -> NoReturn:
    try:
        confinement.enter(channel_fd)
        channel = Channel()
        Importer(channel).install()
        if rehearses:
            rehearse()
        role = channel.ask(Hello(os.getpid()), _ROLE)
        if isinstance(role, Load):
            serve_as_student(channel, role)
        else:
            serve_as_judge(channel, role)
    finally:
        os._exit(1)
