import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tensortutor.app.accounts.roles import Scope

GUIDE = (Path(__file__).parents[3] / "docs" / "api.md").read_text()


def test_the_walk_through_prints_what_its_comments_say(live_server, settings, tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", GUIDE, re.S))
    environment = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "SERVER": live_server,
        "TENSORTUTOR_DATA": str(settings.data),
        "TENSORTUTOR_DATABASE_URL": settings.database_url or "",
    }
    command = ["bash", "-euo", "pipefail", "-c", script]
    printed = subprocess.check_output(command, env=environment, cwd=tmp_path, text=True)
    promised = re.findall(r"^# (.*)", script, re.M)
    assert list(map(json.loads, printed.splitlines())) == list(map(json.loads, promised))
    assert "Sample Student 07" in (tmp_path / "page.html").read_text()


def test_the_guide_lists_every_scope():
    scopes = GUIDE[GUIDE.index("| Scope |") :].partition("\n\n")[0]
    assert re.findall(r"^\| `(.*?)`", scopes, re.M) == list(Scope)
