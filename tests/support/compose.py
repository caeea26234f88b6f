"""Runs the commands of docker-compose.yml as plain processes, with their paths and ports moved."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import yaml

from tests.support.processes import COMMAND, Process, environment_with
from tests.support.server import free_port, wait_until
from tests.support.services import Postgres

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


class Compose(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self._redis_port = free_port()

    def __enter__(self):
        super().__enter__()
        self.postgres = self.enter_context(Postgres())
        self.postgres.new_database(SERVICES["postgres"]["environment"]["POSTGRES_USER"])
        return self

    def secret(self, name):
        return (self.folder / "secrets" / name).read_text().strip()

    def make_secrets(self):
        for name in ("database", "broker"):
            (self.folder / "secrets" / name).mkdir(parents=True, exist_ok=True)
        self.run("secrets", SERVICES["secrets"]["command"]).check_returncode()

    def start(self, service, port=None, **settings):
        command = self._moved(service, SERVICES[service]["command"], port)
        environment = self._environment(service, settings)
        return self.enter_context(Process(command, environment, cwd=self.root_of(service)))

    def run(self, service, command, port=None):
        """As `docker compose exec` would."""
        moved, environment = self._moved(service, command, port), self._environment(service, {})
        return subprocess.run(moved, env=environment, capture_output=True, text=True)

    def is_healthy(self, service, port=None):
        kind, *check = SERVICES[service]["healthcheck"]["test"]
        command = check if kind == "CMD" else ["sh", "-c", *check]
        return self.run(service, command, port).returncode == 0

    def wait_until_healthy(self, service, port=None):
        wait_until(lambda: self.is_healthy(service, port), 120)

    def root_of(self, service):
        """What the container sees: the image's scripts, and only the secrets mounted in it."""
        root = self.folder / "containers" / service
        if not root.exists():
            (root / "secrets").mkdir(parents=True)
            for volume in SERVICES[service]["volumes"]:
                path = volume.split(":")[1].lstrip("/")
                if path.startswith("secrets/"):
                    (root / path).symlink_to(self.folder / path)
            for script in shutil.copytree(ROOT / "docker", root / "bin").iterdir():
                script.write_text(self._moved(service, [script.read_text()])[0])
        return root

    def _environment(self, service, settings):
        root = self.root_of(service)
        environment = environment_with({"DATA": root / "data", "LOG_FORMAT": "json", **settings})
        paths = (root / "bin", Path(COMMAND).parent, environment["PATH"])
        return environment | {"PATH": os.pathsep.join(map(str, paths))}

    def _moved(self, service, words, port=None):
        moves = {
            "$$": "$",
            "0.0.0.0": "127.0.0.1",
            "postgres:5432": f"127.0.0.1:{self.postgres.port}",
            "valkey:6379": f"127.0.0.1:{self._redis_port}",
            "valkey-server": "redis-server",
            "valkey-cli": "redis-cli",
            "/opt/tensortutor/bin/tensortutor": COMMAND,
            "/secrets/": f"{self.root_of(service)}/secrets/",
            "5432": str(self.postgres.port),
            "6379": str(self._redis_port),
            "8000": str(port),
        }
        pattern = re.compile("|".join(map(re.escape, moves)))
        moved = [pattern.sub(lambda found: moves[found[0]], word) for word in words]
        return [*moved, "--bind", "127.0.0.1"] if moved[0] == "redis-server" else moved
