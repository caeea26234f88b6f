"""A downloaded notebook, in a real kernel, against a live server."""

import httpx
import nbformat
import numpy as np
import pytest
import safetensors.numpy
from fastapi import FastAPI, Request
from fastapi.responses import RedirectResponse
from sqlalchemy import select

from tensortutor.app.accounts.roles import Scope
from tensortutor.app.problems.versions import store
from tensortutor.app.submissions.models import Submission
from tensortutor.grader.protocol.bundle import Bundle
from tests.support.courses import assign, enrol, make_course
from tests.support.doubling import RIGHT, doubling
from tests.support.grading import notebook_of
from tests.support.kernel import running_kernel
from tests.support.parts import in_parts
from tests.support.responses import succeeded
from tests.support.server import free_port, serving, wait_until
from tests.support.with_data import DATA, with_data

USUAL_SCOPES = [Scope.PROBLEMS_READ, Scope.SUBMISSIONS_READ, Scope.SUBMISSIONS_WRITE]
WRONG = """
def conv_param_count(i, o, k, bias=True):
    print("<script>$1$</script>")
    return o * i * area(k)
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def kernel(home):
    with running_kernel(home) as kernel:
        yield kernel


@pytest.fixture
def token(student, secret_for):
    return secret_for(student, scopes=USUAL_SCOPES)


@pytest.fixture
def connected(kernel, live_server, token):
    kernel.run("%reset -f\nfrom tensortutor.client import *")
    assert "Connected" in kernel.run(f"connect('{live_server}/problems/a')", typed=token).text
    return kernel


def verdicts(db):
    db.rollback()
    return db.scalars(select(Submission.verdict).order_by(Submission.id)).all()


def test_a_downloaded_notebook_from_installing_to_solving(kernel, home, live_server, token, db):
    headers = {"Authorization": f"Bearer {token}"}
    download = httpx.get(f"{live_server}/api/v1/problems/conv-params/notebook", headers=headers)
    cells = nbformat.reads(download.text, as_version=4).cells
    setup, starter, check = (cell.source for cell in cells if cell.cell_type == "code")

    outputs = [first := kernel.run(setup, typed=f" {token}\n")]
    assert ("Connected" in first.text, first.prompts[0]["password"]) == (True, True)
    assert (home / "packages/tensortutor_client").is_dir()

    def run(*cells):
        outputs.extend(kernel.run(cell) for cell in cells)
        assert not outputs[-1].error
        return outputs[-1]

    assert "conv_param_count is not defined" in run(check).text
    assert "still the starter" in run(starter, check).html
    wrong = run(WRONG, "def area(k): return k * k", check)
    assert "Likely cause" in wrong.text and ".report-verdict" in wrong.html
    assert "&lt;script&gt;" in wrong.html and "<script" not in wrong.html
    assert "Hint 1 of" in run("hint('conv_params')").text
    assert "Hint 2 of" in run("hint('conv-params')").html

    right = WRONG.replace("area(k)", "area(k) + o * bias")
    assert "Not submitted" in run(right, "check('conv_params', submit=False)").text
    assert "All correct" in run(check).html
    assert verdicts(db) == ["failed", "failed", "passed"]
    assert "solved     conv-params" in run("status()").text
    assert "Connected" in run(f"connect('{live_server}')").text

    assert not any(token in output.everything for output in outputs)
    [kept] = home.glob(f".config/tensortutor/*{live_server.rpartition(':')[2]}.token")
    assert kept.stat().st_mode & 0o077 == 0
    run("import tensortutor_client; tensortutor_client.forget()")
    assert not kept.exists()


def test_a_limited_attempt_is_spent_only_when_the_student_agrees(
    connected, db, student, instructor
):
    course = make_course(db, instructor)
    enrol(db, course, student)
    store(db, doubling())
    assign(db, course, "double", attempt_limit=1)
    connected.run(RIGHT)
    for typed in (None, ""):
        assert "Not submitted" in connected.run("check('double')", typed).text
    assert verdicts(db) == []
    assert "Submitted" in connected.run("check('double')", "y").text
    assert "no attempts left" in connected.run("check('double', submit=True)").text
    assert verdicts(db) == ["passed"]


def test_an_exam_takes_a_submission_and_says_that_its_result_is_hidden(
    connected, live_server, db, student, instructor, token
):
    course = make_course(db, instructor)
    enrol(db, course, student)
    store(db, doubling())
    exam = assign(db, course, "double", exam={"minutes": 60})
    headers = {"Authorization": f"Bearer {token}"}
    succeeded(httpx.post(f"{live_server}/api/v1{exam.path}/start", headers=headers))
    assert "Connected" in connected.run(f"connect('{live_server}')\n{RIGHT}").text
    assert "Not submitted" in connected.run("check('double', submit=False)").text
    output = connected.run("check('double')")
    assert not output.error and "hidden until staff release" in output.text
    wait_until(lambda: verdicts(db) == ["passed"])


def test_a_counterexample_is_shown_as_a_page_and_as_text(connected):
    connected.run(
        "def conv_param_count(c, f, k, bias=True):\n    return (c * k * k + bias) * f + (k == 2)"
    )
    output = connected.run("check('conv-params')")
    assert "which your code fails. The output should be" in output.text
    assert "report-counterexample" in output.html


def test_trouble_is_a_sentence(connected, live_server):
    for cell, typed, words in [
        ("check('no such')", None, 'No problem "no such"'),
        ("check(len)", None, "in quotes"),
        ("check('layout-by-hand')", None, "worksheet"),
        ("connect('tutor.example.edu')", None, "Give the address"),
        (f"forget(); connect('{live_server}')", None, "cannot ask"),
        (f"connect('{live_server}')", "mis\ntyped", "token is wrong"),
        (f"connect('{live_server}')", "mistyped", "token is wrong"),
        (f"connect('http://127.0.0.1:{free_port()}')", "any", "cannot be reached"),
        ("status()", None, "Run connect("),
    ]:
        output = connected.run(cell, typed)
        assert (output.error, words in output.text) == ("", True), output.text


@pytest.mark.parametrize(
    "store_settings",
    [
        "patch.dict(os.environ, settings)",
        "patch.dict(sys.modules, {'google.colab.userdata': settings})",
    ],
    ids=["environment", "colab-secrets"],
)
def test_a_token_goes_only_to_its_own_server(connected, live_server, token, store_settings):
    other, seen = FastAPI(), []

    @other.get("/{path:path}")
    def redirect(request: Request):
        seen.append((request.url.path, request.headers["authorization"]))
        return RedirectResponse("/elsewhere")

    settings = {"TENSORTUTOR_SERVER": live_server, "TENSORTUTOR_TOKEN": token}
    connected.run(f"import os, sys\nfrom unittest.mock import patch\nsettings = {settings}")
    with serving(other) as url:
        output = connected.run(f"with {store_settings}: connect('{url}')", typed="typed")
    assert "points to /elsewhere" in output.text
    assert seen == [("/api/v1/problems", "Bearer typed")]

    connected.run(f"connect('{live_server}'); forget()")
    assert " solved" in connected.run(f"with {store_settings}: status()").text


def test_a_right_function_passes_from_an_untidy_notebook_by_every_route(
    connected, live_server, token, db
):
    store(db, doubling())
    db.commit()
    cells = [
        "import no_such_plots as plt",
        "files = !ls\nimport einops",
        "|",
        "def double(n, show=False):\n    if show: plt.plot(n, files, einops)\n    return 2 * n",
        "from tensortutor_client import check",
        "check('double')",
        "def double(n, factor): return n * factor",
    ]
    for cell in cells:
        if "tensortutor_client" not in cell:
            connected.run(cell)
    with httpx.Client(base_url=f"{live_server}/api/v1") as api:
        api.headers["Authorization"] = f"Bearer {token}"
        uploaded = api.post("/programs", content=notebook_of(*cells)).json()["code"]
        for code in (uploaded, notebook_of(*cells)):
            api.post("/submissions?wait=4", json={"problem": "double", "code": code})
    wait_until(lambda: None not in verdicts(db))
    assert verdicts(db) == ["passed"] * 3


def test_a_notebook_brings_provided_files_and_sends_modules_and_weights(
    connected, home, live_server, token, db
):
    store(db, with_data())
    db.commit()
    safetensors.numpy.save_file({"one": np.ones(1, int)}, home / "w.safetensors")
    module = (
        "from kit.factors import two\nfrom safetensors.numpy import load_file\n"
        "BY = two() * int(load_file('w.safetensors')['one'][0])\n"
    )
    main = "from mine.by import BY\ndef double(n):\n    return BY * n\n"
    code = Bundle(main, {"mine/by.py": module}, {"w.safetensors": "0" * 64}).code
    with httpx.Client(base_url=live_server, headers={"Authorization": f"Bearer {token}"}) as http:
        notebook = http.post("/api/v1/problems/double/notebook", json={"code": code})
        read_again = http.post("/api/v1/programs", content=notebook.content).json()["code"]
    assert Bundle.read(read_again).modules == {"mine/by.py": module}

    cells = nbformat.reads(notebook.text, as_version=4).cells
    setup, *others = (cell.source for cell in cells if cell.cell_type == "code")
    connect = setup.splitlines()[-1]
    assert not any(connected.run(cell).error for cell in (connect, *others))
    assert verdicts(db) == ["passed"]
    assert (home / "kit/twos é.bin").read_bytes() == DATA["provided/kit/twos é.bin"]

    (home / "kit/factors.py").write_text("edited")
    assert "Your kit/factors.py is not the one" in connected.run(connect).text
    assert (home / "kit/factors.py").read_text() == "edited"
    assert "cannot be read" in connected.run("check('double', files='no.py')").text


def test_a_problem_in_parts_sends_those_that_are_defined(connected, db):
    store(db, in_parts())
    db.commit()
    connected.run("def negate(x):\n    return -x")
    assert "negate: 100%" in connected.run("check('scaling', part='negate')").text
    assert "has all the parts" in connected.run("check('scaling', part='x', submit=True)").text
    assert verdicts(db) == []

    connected.run("two = 2\ndef double(x):\n    return x ** two")
    shown = connected.run("check('scaling')").text
    assert "earn nothing: scale_forward, scale_backward" in shown
    assert "Earned 2 of 10 points.\ndouble: 0%\n  Likely cause: You square it." in shown
    assert verdicts(db) == ["failed"]
