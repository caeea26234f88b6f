"""The supervisor's end of the zygote: starts it, and keeps jails forked ahead of need."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tensortutor.grader.jail.orders import EXIT_CODE, ORDER, READY, Order, ending
from tensortutor.grader.protocol.errors import GraderFault, JailUnavailable
from tensortutor.grader.supervisor.import_service import Imports
from tensortutor.grader.supervisor.packages import allowed_modules
from tensortutor.grader.supervisor.process import Jail

_SPARE_JAILS = 3
_LAUNCH = (
    "import gc, sys; gc.disable(); _, control, packages, *sys.path[:] = sys.argv; "
    "del sys.argv[1:]; from tensortutor.grader.launch import main; "
    "main(int(control), packages.split())"
)
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "CUDA_VISIBLE_DEVICES": "",
    # TorchScript needs source files. Without it, a scripted function runs as it was written.
    "PYTORCH_JIT": "0",
    # The order of a set must be the same in a regrade.
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


class Zygote:
    """One zygote. When it dies, so does every jail, and a new Zygote is needed."""

    def __init__(self, has_packages: bool = False) -> None:
        self._imports = Imports(allowed_modules(), has_packages)
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._process = _launch(theirs.fileno(), self._imports.packages if has_packages else ())
        self._reply_lock = threading.Lock()
        self._spares: deque[Jail] = deque()
        # One item for each that is running. Unlike a number, it needs no lock.
        self._jobs: list[None] = []
        greeting = self._control.recv(4096)
        if greeting != READY:
            cause = greeting.decode(errors="replace") or _silent_death(self._process.wait())
            self.close()
            raise JailUnavailable(cause)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def take(self) -> Jail:
        """A jail that has run nothing."""
        with contextlib.suppress(IndexError):
            while True:
                # A spare may have been killed while it waited.
                with contextlib.suppress(GraderFault):
                    return self._spares.popleft().await_hello()
        return self._fork(Order.FORK).await_hello()

    @contextlib.contextmanager
    def job(self) -> Iterator[None]:
        """Spares are forked late in a job, when forking does not compete with it for a core."""
        self._jobs.append(None)
        try:
            yield
        finally:
            self.restock()
            self._jobs.pop()

    def restock(self) -> None:
        # A rehearsal shortens one wait but costs more than it saves, so it is for idle cores.
        order = Order.FORK if len(self._jobs) > 1 else Order.FORK_AND_REHEARSE
        with contextlib.suppress(GraderFault):
            while len(self._spares) < _SPARE_JAILS:
                self._spares.append(self._fork(order))

    def preload_slow_imports(self) -> None:
        if not self._imports.has_slow_imports:
            self._order(Order.PRELOAD)
            self._imports = replace(self._imports, has_slow_imports=True)
            # Taken aside first, so that spares forked from now on are kept.
            stale, self._spares = self._spares, deque()
            _discard(stale)

    def kill(self, pid: int) -> None:
        with contextlib.suppress(GraderFault):
            self._order(Order.KILL, pid)

    def exit_code(self, pid: int) -> int:
        with self._reply_lock, contextlib.suppress(OSError):
            self._order(Order.AWAIT, pid)
            if reply := self._control.recv(EXIT_CODE.size):
                return int(EXIT_CODE.unpack(reply)[0])
        raise GraderFault("The zygote died.")

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._control.close()
        _discard(self._spares)

    def _fork(self, order: Order) -> Jail:
        ours, theirs = socket.socketpair()
        jail = Jail(ours, self, self._imports)
        with theirs:
            try:
                self._order(order, descriptors=(theirs.fileno(),))
            except GraderFault:
                jail.close()
                raise
        return jail

    def _order(self, order: Order, pid: int = 0, descriptors: tuple[int, ...] = ()) -> None:
        try:
            socket.send_fds(self._control, [ORDER.pack(order, pid)], descriptors)
        except OSError as error:
            raise GraderFault("The zygote died.") from error


def _discard(spares: deque[Jail]) -> None:
    with contextlib.suppress(IndexError):
        while True:
            # Its pid comes with its Hello, and without that it would never be reaped.
            with contextlib.suppress(GraderFault):
                spares.pop().await_hello().close()


def _silent_death(code: int) -> str:
    advice = {
        -signal.SIGKILL: "The machine or container has probably run out of memory.",
        -signal.SIGILL: "This build of PyTorch or NumPy needs a newer processor.",
    }.get(code, "Whatever it printed is above.")
    return f"{sys.executable} {ending(code)} while it loads PyTorch. {advice}"


def _launch(control_fd: int, packages: Iterable[str]) -> subprocess.Popen[bytes]:
    # The current folder is left out: it may hold a student's torch.py.
    ours = str(Path(__file__).parents[3])
    paths = [ours, *(path for path in sys.path if Path(path).absolute() != Path.cwd())]
    # Some builds of Python need this to start at all.
    linker = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    names = " ".join(sorted(packages))
    return subprocess.Popen(
        [sys.executable, "-s", "-P", "-c", _LAUNCH, str(control_fd), names, *paths],
        env=_ENVIRONMENT | linker,
        cwd="/",
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        pass_fds=[control_fd],
        # Ctrl+C is for the server, which lets running jobs finish. Not a session of its own, since
        # Linux may share the cores evenly between sessions, whatever their priorities.
        process_group=0,
    )
