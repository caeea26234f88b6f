"""Who gets a core first: the web process, then verdicts, then searches for lines."""

import os

from tensortutor.grader.protocol.package import BUILT_IN_ROOT, ProblemPackage
from tensortutor.grader.supervisor.process import Jail

RELU = ProblemPackage.read(BUILT_IN_ROOT, "relu")
WRONG = "def relu(x):\n    return x.clamp(min=1)\n"


def test_jails_rank_below_the_server_and_a_background_search_below_those(grader, monkeypatch):
    seen, send = set(), Jail.send

    def watch(jail, message):
        # Priorities count only within a session, and Ctrl+C reaches a whole process group.
        assert os.getsid(jail._pid) == os.getsid(0)
        assert os.getpgid(jail._pid) != os.getpgid(0)
        seen.add(os.getpriority(os.PRIO_PROCESS, jail._pid))
        send(jail, message)

    monkeypatch.setattr(Jail, "send", watch)
    report = grader.grade(RELU, WRONG, 1)
    assert (report.verdict, seen) == ("failed", {min(19, os.nice(0) + 7)})
    seen.clear()
    # Code without the entry point, so that the search need not wait long for a core.
    grader.locate(RELU, "", 1, report, in_background=True)
    assert seen == {19}
