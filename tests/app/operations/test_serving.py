import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from tests.support.accounts import PASSWORD, bearer, csrf_field, sign_in, who_is
from tests.support.commands import run
from tests.support.processes import Server


def test_a_first_start_from_the_printed_link_to_ctrl_c(tmp_path):
    data = tmp_path / "data"
    with Server({"DATA": data}) as server, httpx.Client(base_url=server.url, timeout=60) as client:
        server.wait_until_ready()
        [link] = re.findall(r"http://\S+key=\S+", server.log)
        assert client.get(link).status_code == 303
        assert client.get("/api/v1/me").json()["role"] == "admin"
        client.post("/account/password", data=csrf_field(client) | {"password": PASSWORD})
        client.cookies.clear()
        assert client.get(link).status_code == 404
        sign_in(client, "admin")
        assert who_is(client) == "admin"

        printed = run("token", "Script", "--role", "instructor", "--data", data).out
        assert re.fullmatch(r"\S+\n", printed)
        me = client.get("/api/v1/me", headers=bearer(printed.strip())).json()
        assert (me["username"], me["role"]) == ("script", "instructor")
        assert "torch" not in str([each.path for each in server.process.memory_maps()])

        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert "Traceback" not in server.log
        assert server.log.count(link.split("key=")[1]) == 1


def test_health_says_why_grading_is_not_possible(client, site):
    assert client.get("/healthz").json() == {"status": "ok"}
    site.health_checks.append(lambda: "No worker.")
    response = client.get("/healthz")
    assert (response.status_code, response.json()["reasons"]) == (503, ["No worker."])


@pytest.mark.parametrize("backend", ["sqlite"])
def test_token_keeps_a_role_and_reset_link_lets_the_admin_back_in(client, settings, admin):
    here = ("--data", settings.data)
    for name, role in [("admin", "admin"), ("new", "student")]:
        secret = run("token", name, *here).out.strip()
        assert client.get("/api/v1/me", headers=bearer(secret)).json()["role"] == role
    link = run("reset-link", "admin", *here).out.strip()
    client.post(link.removeprefix("http://127.0.0.1:8000"), data={"password": PASSWORD})
    assert who_is(client) == "admin"


def test_what_an_operator_can_put_right_is_a_sentence(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = run("serve", "--port", taken.getsockname()[1], "--data", tmp_path)
    assert (busy.code, "already in use" in busy.err) == (2, True)
    monkeypatch.setenv("TENSORTUTOR_DATABASE_URL", "mysql://user:hunter2@host/db")
    wrong = run("token", "ada", "--data", tmp_path)
    assert (
        wrong.err == "Error: TENSORTUTOR_DATABASE_URL: give a URL that starts with postgresql://\n"
    )


def test_help_loads_nothing_heavy():
    script = "import sys; from tensortutor.app.cli import build; build(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"fastapi", "sqlalchemy", "pydantic", "torch", "numpy", "celery"} & set(loaded) == set()
