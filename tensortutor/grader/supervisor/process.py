"""The supervisor's end of one jail. Trusts nothing that the jail sends after its Hello."""

import contextlib
import ctypes
import os
import select
import signal
import socket
import time
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol, Self

import msgspec
from msgspec.msgpack import Decoder

from tensortutor.grader.jail.framing import HEADER_BYTES, body_length, frame
from tensortutor.grader.protocol.data import DataFile
from tensortutor.grader.protocol.errors import GraderFault
from tensortutor.grader.protocol.messages import Hello, ImportRequest, Piece, PieceRequest
from tensortutor.grader.supervisor.import_service import Imports

_TICK_MILLISECONDS = 20
_GATHER_SECONDS = 0.001
# Only a machine that has all but stopped gets here, so it is our fault and not a timeout.
_WALL_SECONDS = 900.0
_MOST_IMPORTS = 3000
_MOST_IMPORTED_BYTES = 64 * 1024 * 1024
_MOST_UNREAD_BYTES = 64 * 1024 * 1024
_LOWEST_PRIORITY = 19
_HELLO: Decoder[object] = Decoder(Hello | ImportRequest)


class Parent(Protocol):
    def kill(self, pid: int) -> None: ...
    def exit_code(self, pid: int) -> int: ...


class Pausable(Protocol):
    def note_result(self) -> None: ...
    def is_over(self) -> bool: ...
    def await_next(self) -> None: ...


# Set by whoever shares out the cores. It covers every jail that this thread waits for.
TURN: ContextVar[Pausable | None] = ContextVar("turn", default=None)


class JailExited(Exception):
    """`code` is negative for a signal."""

    def __init__(self, code: int) -> None:
        self.code = code


class JailMisbehaved(Exception):
    """The jail sent what it may not."""


class MessageTooLarge(JailMisbehaved):
    pass


@dataclass(frozen=True)
class Usage:
    """Time that is the jail's own doing. Waiting for a core is neither of these."""

    cpu: float = 0.0
    asleep: float = 0.0

    @property
    def seconds(self) -> float:
        return self.cpu + self.asleep

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(self.cpu - other.cpu, self.asleep - other.asleep)


class Jail:
    def __init__(self, connection: socket.socket, parent: Parent, imports: Imports) -> None:
        connection.setblocking(False)
        self._connection = connection
        self._parent = parent
        self._importable = imports
        self._poll = select.poll()
        self._poll.register(connection, select.POLLIN)
        self._incoming = bytearray()
        self._outgoing = bytearray()
        self._pid: int | None = None
        self._clock = 0
        self._asleep = 0.0
        self._imports = self._imported_bytes = 0
        self._files: Mapping[str, DataFile] = {}

    def await_hello(self) -> Self:
        try:
            pid = self._pid = self.receive(_HELLO, 256, watch=lambda: None).pid
            self._clock = _cpu_clock(pid)
            if not self.is_quiet():
                raise GraderFault("A jail died before it was used.")
        except BaseException:
            self.close()
            raise
        return self

    def provide(self, files: Mapping[str, DataFile]) -> dict[str, int]:
        """Lets the jail read these files and no others. Returns their sizes, to tell it."""
        self._files = files
        return {name: file.size for name, file in files.items()}

    def send(self, message: object) -> None:
        """Never blocks: what the jail has yet to read goes out during `receive`."""
        self._outgoing += frame(message)
        self._flush()

    def receive(self, decoder: Decoder[Any], most_bytes: int, watch: Callable[[], None]) -> Any:
        """The next message other than a Request. `watch` runs while waiting, and may raise."""
        deadline = time.monotonic() + _WALL_SECONDS
        while True:
            if (turn := TURN.get()) and turn.is_over():
                self._pause_until(turn.await_next)
                deadline = time.monotonic() + _WALL_SECONDS
            message = self._take_message(decoder, most_bytes)
            if isinstance(message, ImportRequest):
                self._serve_import(message.name)
            elif isinstance(message, PieceRequest):
                self._serve_piece(message)
            elif message is not None:
                return message
            else:
                self._wait()
                if self._has_message(most_bytes):
                    continue
            watch()
            if time.monotonic() > deadline:
                raise GraderFault("A jail got no time on any core.")

    def let_messages_gather(self) -> None:
        """Waking for each small case costs both sides CPU, and the web process its GIL."""
        if not self._incoming and not self._outgoing:
            time.sleep(_GATHER_SECONDS)

    def usage(self) -> Usage:
        try:
            return Usage(time.clock_gettime(self._clock), self._asleep)
        except OSError as error:
            raise GraderFault("A jail vanished.") from error

    def is_quiet(self) -> bool:
        """Whether a jail that owes no reply is still there, and has kept silent."""
        self._poll.modify(self._connection, select.POLLIN)
        return not self._incoming and not self._poll.poll(0)

    def lower_priority(self) -> None:
        """Beside another jail it then gets a fifteenth of a core, so a regrade cannot starve it."""
        if self._pid is not None:
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._pid, _LOWEST_PRIORITY)

    def ask_where(self) -> None:
        """A judge replies with a Fault that names the line which it is running."""
        if self._pid is not None:
            with contextlib.suppress(OSError):
                os.kill(self._pid, signal.SIGUSR1)

    def close(self) -> None:
        if self._pid is not None:
            self._parent.kill(self._pid)
            self._pid = None
        self._connection.close()

    def _pause_until(self, resumed: Callable[[], None]) -> None:
        """A stopped process uses no CPU and is not asleep, so none of this counts against it."""
        if self._pid is not None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGSTOP)
                resumed()
                os.kill(self._pid, signal.SIGCONT)

    def _has_message(self, most_bytes: int) -> bool:
        if len(self._incoming) < HEADER_BYTES:
            return False
        length = body_length(self._incoming)
        if length > most_bytes:
            raise MessageTooLarge
        return len(self._incoming) >= HEADER_BYTES + length

    def _take_message(self, decoder: Decoder[Any], most_bytes: int) -> Any:
        if not self._has_message(most_bytes):
            return None
        end = HEADER_BYTES + body_length(self._incoming)
        body = self._incoming[HEADER_BYTES:end]
        del self._incoming[:end]
        try:
            return decoder.decode(body)
        except (msgspec.MsgspecError, ValueError) as error:
            raise JailMisbehaved from error

    def _serve_import(self, name: str) -> None:
        reply = self._importable.reply_to(name)
        self._imports += 1
        self._imported_bytes += len(reply.code or b"")
        if self._imports > _MOST_IMPORTS or self._imported_bytes > _MOST_IMPORTED_BYTES:
            raise JailMisbehaved
        self.send(reply)

    def _serve_piece(self, request: PieceRequest) -> None:
        file = self._files.get(request.name)
        is_hoarding = len(self._outgoing) > _MOST_UNREAD_BYTES
        if file is None or request.index >= file.piece_count or is_hoarding:
            raise JailMisbehaved
        try:
            self.send(Piece(file.piece(request.index)))
        except OSError as error:
            raise GraderFault(f"{request.name} cannot be read: {error}") from error

    def _wait(self) -> None:
        self._poll.modify(self._connection, select.POLLIN | bool(self._outgoing) * select.POLLOUT)
        if not self._poll.poll(_TICK_MILLISECONDS):
            # Asking again rules out a jail that went to sleep by answering just now.
            if self._is_asleep() and not self._poll.poll(0):
                self._asleep += _TICK_MILLISECONDS / 1000
            return
        self._flush()
        try:
            chunk = self._connection.recv(1 << 16)
        except BlockingIOError:
            return
        except ConnectionError:
            chunk = b""
        if not chunk:
            raise self._death()
        self._incoming += chunk

    def _flush(self) -> None:
        if self._outgoing:
            # A dead jail is noticed by the next read.
            with contextlib.suppress(BlockingIOError, ConnectionError):
                del self._outgoing[: self._connection.send(self._outgoing, socket.MSG_NOSIGNAL)]

    def _is_asleep(self) -> bool:
        try:
            stat = Path(f"/proc/{self._pid}/stat").read_bytes()
        except OSError:
            return False
        return stat.rpartition(b") ")[2].startswith(b"S")

    def _death(self) -> Exception:
        pid, self._pid = self._pid, None
        if pid is None:
            return GraderFault("A jail died before it was confined.")
        code = self._parent.exit_code(pid)
        # A jail cannot send any signal, so these came from outside.
        if -code in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP):
            return GraderFault("A jail was killed from outside.")
        return JailExited(code)


def _cpu_clock(pid: int) -> int:
    clock = ctypes.c_int()
    if _libc().clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise GraderFault("A jail's CPU clock cannot be read.")
    return clock.value


@cache
def _libc() -> ctypes.PyDLL:
    return ctypes.PyDLL(None)
