"""The project as it is installed, away from the checkout."""

import ast
import io
import json
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tensortutor.app.integrations.notebooks.wheel import WHEEL_PATH
from tests.support.processes import Server, environment_with
from tests.support.workspace import file_of

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
# Installed, our files lie in the same folder as the libraries that a jail may import.
PRYING = """
import importlib, os
print(os.path.exists(torch.__file__))
importlib.import_module("tensortutor.reference.conv2d.solution")
"""
PIP = (sys.executable, "-m", "pip")


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def install(folder):
    """A new environment that borrows our dependencies, torch among them, but not our checkout."""
    venv.create(folder, symlinks=True)
    # Either way, pip builds a wheel. A clone also shows that every file it needs is committed.
    source = f"git+{ROOT.as_uri()}" if (ROOT / ".git").exists() else ROOT
    output_of(*PIP, "--python", folder / "bin/python", "install", "--no-deps", source)
    borrowed = [path for path in sys.path if Path(path).name == "site-packages"]
    own = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (own / "borrowed.pth").write_text("\n".join(borrowed))
    return str(folder / "bin/tensortutor")


@pytest.fixture
def someones_project(tmp_path):
    """A folder whose files have the names of ours, and must never be imported."""
    folder = tmp_path / "project"
    for name in ("app.py", "grader.py", "torch.py", "problems/__init__.py", "problems/conv2d/a.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("raise SystemExit('imported from the current folder')")
    (folder / "mine.py").write_text(file_of("conv2d", "solution.py") + PRYING)
    return folder


def test_an_installed_copy_grades_and_serves(tmp_path, someones_project):
    command = install(tmp_path / "venv")
    settings = {"DATA": tmp_path / "data"}
    there = {"cwd": someones_project, "env": environment_with(settings)}

    graded = output_of(command, "grade", "conv2d", "mine.py", "--json", **there)
    report = json.loads(graded)
    assert (report["verdict"], report["load"]["printed"]) == ("passed", "False\n")
    assert "No module named 'tensortutor.reference'" in report["load"]["error"]

    headers = {"Authorization": f"Bearer {output_of(command, 'token', 'sample', **there)}"}
    with (
        Server(settings, command=command, cwd=someones_project) as server,
        httpx.Client(base_url=server.url, headers=headers, timeout=90) as client,
    ):
        server.wait_until_ready()
        body = {"problem": "conv2d", "code": file_of("conv2d", "solution.py")}
        assert client.post("/api/v1/submissions?wait=60", json=body).json()["verdict"] == "passed"
        with zipfile.ZipFile(io.BytesIO(client.get(WHEEL_PATH).content)) as wheel:
            assert "tensortutor_client/calls.py" in wheel.namelist()
        assets = set(re.findall(r'"(/static/[^"#]+)', client.get("/problems/conv2d").text))
        assert len(assets) >= 5
        assert [asset for asset in assets if not client.head(asset).is_success] == []


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_everything_that_the_package_imports_is_declared():
    requirements = [*PROJECT["dependencies"], *EXTRAS["postgres"], *EXTRAS["celery"]]
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    imported = {name for path in ROOT.glob("tensortutor/**/*.py") for name in imports_of(path)}
    providers = packages_distributions()
    provided = {path.stem for path in ROOT.glob("tensortutor/problems/*/**/*.py")}
    undeclared = {
        name
        for name in imported - sys.stdlib_module_names - provided - {"tensortutor", "families"}
        if declared.isdisjoint(map(canonicalize_name, providers.get(name, [])))
    }
    assert not undeclared


def test_the_lock_pins_every_requirement_within_its_range():
    pins = (line.split("==") for line in (ROOT / "requirements.lock").read_text().splitlines())
    locked = {canonicalize_name(name): version for name, version in pins}
    for lines in (PROJECT["dependencies"], *EXTRAS.values()):
        for requirement in map(Requirement, lines):
            if requirement.name != PROJECT["name"]:
                assert locked[canonicalize_name(requirement.name)] in requirement.specifier
