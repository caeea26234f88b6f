"""The warm process that every jail is forked from. Trusts only the supervisor's orders."""

import contextlib
import os
import select
import signal
import socket
from typing import NoReturn

from msgspec.msgpack import Decoder

from tensortutor.grader.jail import heap
from tensortutor.grader.jail.channel import Channel
from tensortutor.grader.jail.confine import Confinement
from tensortutor.grader.jail.importer import Importer
from tensortutor.grader.jail.orders import EXIT_CODE, ORDER, READY, Order
from tensortutor.grader.jail.preload import preload
from tensortutor.grader.judge.server import serve_as_judge
from tensortutor.grader.messages import Hello, Load, OpenProblem
from tensortutor.grader.student.rehearsal import rehearse
from tensortutor.grader.student.runner import serve_as_student

_ROLE: Decoder[Load | OpenProblem] = Decoder(Load | OpenProblem)


def main(control_fd: int) -> None:
    control = socket.socket(fileno=control_fd)
    preload()
    rehearse()
    try:
        confinement = Confinement()
    except (OSError, RuntimeError) as error:
        control.send(f"The seccomp filter cannot be built: {error}.".encode())
        return
    heap.freeze()
    heap.collapse_into_huge_pages()
    with contextlib.suppress(ConnectionError):
        control.send(READY)
        _obey(control, confinement)
    # Every jail dies with us, and there is nothing to save.
    os._exit(0)


def _obey(control: socket.socket, confinement: Confinement) -> None:
    # A child is reaped only once killed, so until then its pid cannot pass to another process.
    dying: set[int] = set()
    while True:
        dying = {pid for pid in dying if not os.waitpid(pid, os.WNOHANG)[0]}
        if dying and not select.select([control], [], [], 0.05)[0]:
            continue
        data, descriptors, _, _ = socket.recv_fds(control, ORDER.size, 1)
        if not data:
            return
        order, pid = ORDER.unpack(data)
        if order == Order.FORK:
            if os.fork() == 0:
                _become_jail(confinement, descriptors[0])
            os.close(descriptors[0])
            continue
        os.kill(pid, signal.SIGKILL)
        if order == Order.AWAIT:
            control.send(EXIT_CODE.pack(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))
        else:
            dying.add(pid)


def _become_jail(confinement: Confinement, channel_fd: int) -> NoReturn:
    try:
        confinement.enter(channel_fd)
        channel = Channel()
        Importer(channel).install()
        rehearse()
        role = channel.ask(Hello(os.getpid()), _ROLE)
        if isinstance(role, Load):
            serve_as_student(channel, role)
        else:
            serve_as_judge(channel, role)
    finally:
        os._exit(1)
