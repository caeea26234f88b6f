"""A new installation in a temporary folder, with a class, served by real processes."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import psutil

from bench.client import Answer, submit_many
from tensortutor.app.accounts.models import Kind, User
from tensortutor.app.accounts.roles import Role
from tensortutor.app.core.database import now
from tensortutor.app.core.settings import Settings
from tensortutor.app.core.site import Site
from tensortutor.app.courses.identity import Name
from tensortutor.app.courses.models import Member
from tensortutor.app.grades.assignments.models import Assignment
from tensortutor.app.problems import builtins
from tensortutor.app.sign_in import credentials
from tests.support.courses import assign, make_course
from tests.support.processes import Process, Server, Worker
from tests.support.services import Postgres, Redis

TERM = timedelta(days=100)


class Installation(ExitStack):
    def __init__(self, workers: int) -> None:
        super().__init__()
        self._workers = workers
        self._processes: list[Process] = []
        self.students: list[User] = []
        self.tokens: list[str] = []

    def __enter__(self) -> Self:
        super().__enter__()
        data = Path(self.enter_context(TemporaryDirectory(prefix="tensortutor-bench-")))
        self.settings = Settings(data=data, database_url=None, broker_url=None)
        if self._workers:
            self.settings.database_url = self.enter_context(Postgres()).new_database()
            self.settings.broker_url = self.enter_context(Redis()).url
        self.site = self.enter_context(Site(self.settings))
        self.db = self.enter_context(self.site.sessions())
        builtins.sync(self.db)
        self.instructor = User(username="teacher", name="Sample Instructor", role=Role.INSTRUCTOR)
        self.db.add(self.instructor)
        self.db.flush()
        self.instructor_token = self._token_for(self.instructor)
        self.course = make_course(self.db, self.instructor)
        return self

    def enrol(self, count: int) -> None:
        self.students = [
            User(username=f"sample{number:04}", name=f"Sample Student {number:04}")
            for number in range(count)
        ]
        self.db.add_all(self.students)
        self.db.flush()
        for student in self.students:
            member = Member(course_id=self.course.id, user=student, username=student.username)
            member.set_name(Name(*student.name.rsplit(" ", 1)))
            self.db.add(member)
        self.tokens = [self._token_for(student) for student in self.students]
        self.db.commit()

    def assign(self, *slugs: str) -> int:
        """An assignment that has been open all term. Returns its id."""
        times = {"opens_at": now() - TERM, "due_at": now() + timedelta(days=1)}
        assignment: Assignment = assign(
            self.db, self.course, *slugs, title=" ".join(slugs), **times
        )
        return assignment.id

    def serve(self) -> Server:
        self.db.commit()
        options = {
            "DATA": self.settings.data,
            "DATABASE_URL": self.settings.database_url or "",
            "BROKER_URL": self.settings.broker_url or "",
            "SUBMISSIONS_PER_MINUTE": 1_000_000,
            "RUNS_PER_MINUTE": 1_000_000,
        }
        for _ in range(self._workers):
            self._processes.append(self.enter_context(Worker(self.settings.broker_url)))
        self.server = self.enter_context(Server(options))
        self._processes.append(self.server)
        return self.server.wait_until_ready()

    def submit(
        self,
        code: str,
        count: int,
        *,
        at_once: int = 1,
        verdict: str = "passed",
        to: str = "conv2d",
    ) -> list[Answer]:
        return submit_many(self.server.port, self.tokens[:at_once], code, count, verdict, to)

    @contextmanager
    def watching_memory(self) -> Iterator[list[float]]:
        """Yields a list that gets `megabytes()` every second."""
        samples, over = [self.megabytes()], threading.Event()

        def watch() -> None:
            while not over.wait(1):
                samples.append(self.megabytes())

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield samples
        finally:
            over.set()
            watcher.join()

    def megabytes(self) -> float:
        """The PSS of the server, the workers and all their jails."""
        total = 0
        for process in self._family():
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
        return total / 1e6

    def web_cpu_seconds(self) -> float:
        return sum(self.server.process.cpu_times()[:2])

    def cpu_seconds(self) -> float:
        """Of the server, the workers and all their jails, ended ones too."""
        total = 0.0
        for process in self._family():
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    def _family(self) -> Iterator[psutil.Process]:
        for process in self._processes:
            yield from process.family()

    def _token_for(self, user: User) -> str:
        return credentials.issue(self.db, user, Kind.TOKEN)[1]
