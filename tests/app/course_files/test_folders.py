from pathlib import Path

import pytest

from tensortutor.app.core.database import now
from tests.support.commands import follow, run
from tests.support.doubling import RIGHT

PAGE = (Path(__file__).parents[3] / "docs/course-files.md").read_text()


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch, live_server, instructor, secret_for):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    scopes = ["problems:write", "courses:read", "courses:write"]
    monkeypatch.setenv("TENSORTUTOR_SERVER", live_server)
    monkeypatch.setenv("TENSORTUTOR_TOKEN", secret_for(instructor, scopes=scopes))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


def test_the_page_works_as_written_and_the_copy_takes_the_same_folder(course):
    # Once its dates are past, a push rightly warns.
    year = now().year + 1
    follow(PAGE.replace("2027", str(year)))
    assert "--course: 1 (Deep Learning, spring), 2 (" in run("push").err
    assert "--overwrite" in run("export-course", "--course", 2).err
    assert f"{year}-03-01" in Path("course.toml").read_text()
    assert run("export-course", "--course", 2, "--overwrite").code == 0
    assert f"opens_at = {year}-08-30T09:00:00" in Path("course.toml").read_text()
    pushed = run("push", "--course", 2)
    assert (pushed.code, pushed.out.count("unchanged")) == (0, 2), pushed.out


def test_last_terms_file_is_not_applied_unasked(room):
    room.assign(opens=20, due=30)
    dates = "opens_at = 2025-03-01\ndue_at = 2025-03-08\n"
    text = f'[[assignments]]\ntitle = "Homework"\nproblems = ["double"]\n{dates}'
    Path("course.toml").write_text(text)
    stopped = run("push")
    assert stopped.code == 1 and "warning: It closes at once" in stopped.out
    assert "needs --allow-lower" in stopped.out
    assert run("push", "--allow-lower").code == 0


def test_nothing_is_published_beside_a_fault_or_a_fall(room):
    room.assign()
    room.sent(RIGHT)
    run("new", "ours")
    text = '[[assignments]]\ntitle = "Homework"\nproblems = ["ourz"]\n'
    Path("course.toml").write_text(text)
    assert (
        "course.toml:3: assignments[1].problems[1]: This course has no problem named ourz. "
        "Did you mean ours?" in run("push").err
    )
    Path("course.toml").write_text(text.replace("ourz", "ours"))
    pushed = run("push")
    assert pushed.code == 1 and "without double, with ours (1 grade would fall)" in pushed.out
    assert room.teacher.get("/api/v1/problems/ours").status_code == 404

    Path("problems/ours/problem.py").write_text("(")
    assert "course.toml was not applied" in run("push", "--allow-lower").out
    assert room.points() == [10]
