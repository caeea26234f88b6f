import re

import pytest

from tensortutor.app.courses.times import NO_DATE_YET
from tensortutor.app.problems.versions import store
from tests.support.course_files import OUTLINE, push
from tests.support.courses import assign, enrol, in_days, make_course
from tests.support.doubling import RIGHT, doubling
from tests.support.marking import with_answer
from tests.support.responses import items, succeeded
from tests.support.world import all_rows


def entry(title="Homework", more="", problems='["double"]'):
    return f'[[assignments]]\ntitle = "{title}"\nproblems = {problems}\n{more}\n'


def pushed(room, text, **options):
    return succeeded(push(room.teacher, room.course, text, **options))


def dates(opens, due):
    return f"opens_at = {in_days(opens).date()}\ndue_at = {in_days(due).date()}\n"


@pytest.fixture
def assert_stopped(site, room):
    def check(text, warning):
        before = all_rows(site)
        [change] = pushed(room, text, dry_run=True)["changes"]
        assert warning in change["warning"]
        assert warning in push(room.teacher, room.course, text).json()["detail"]
        assert all_rows(site) == before

    return check


def listed(room):
    return items(room.teacher.get(f"{room.api}/assignments"))


def test_an_export_changes_nothing_and_builds_the_same_course_again(db, site, room, instructor):
    pushed(room, OUTLINE)
    for number, text in enumerate(
        ["\n$\\alpha$ 'a'\nb'", "a\r\nb", '\x1b\x7f\t"é\u2028😀', "'''\n\\"]
    ):
        room.assign(
            title=f'"{number}" \\', instructions=text, late_credit=[{"hours": 0.5, "percent": 80}]
        )
    room.assign(
        title="In the hour that happens twice",
        opens_at="2025-11-02T01:30:00-04:00",
        due_at="2025-11-02T01:30:00-05:00",
        exam={"minutes": 12.5, "code": "owl"},
        group_dates={"Lab 1.b": {"due_at": in_days(3).isoformat()}, "due_at": {}},
        solutions="at-time",
        solutions_at=in_days(9).isoformat(),
    )
    assign(db, room.course, "conv2d", title="Waiting", due_at=None).opens_at = NO_DATE_YET
    db.commit()
    exported = succeeded(room.teacher.get(f"{room.api}/files"))
    assert "owl" not in exported["files"]["course.toml"]
    before = all_rows(site)
    assert succeeded(room.teacher.put(f"{room.api}/files", json=exported)) == {
        "changes": [],
        "lowered": 0,
        "kept": [],
    }
    assert all_rows(site) == before

    other = f"/api/v1/courses/{make_course(db, instructor, 'Other').id}"
    succeeded(room.teacher.put(f"{other}/files", json=exported | {"allow_lower": True}))
    copy = succeeded(room.teacher.post(f"{room.api}/copy", json={"title": room.course.title}))
    for api in (other, f"/api/v1/courses/{copy['id']}"):
        again = succeeded(room.teacher.get(f"{api}/files"))
        assert again["pictures"] == exported["pictures"] != {}
        for path, text in exported["files"].items():
            assert sorted(again["files"][path].split("\n")) == sorted(text.split("\n"))


def test_grades_fall_only_when_asked_and_no_work_is_deleted(site, room):
    homework = room.assign()
    room.sent(RIGHT)
    late = entry(more=f"due_at = {in_days(-3).date()}") + entry("New")
    before = all_rows(site)
    assert pushed(room, late, dry_run=True)["lowered"] == 1
    assert push(room.teacher, room.course, late).json()["code"] == "grades-would-fall"
    assert pushed(room, "outline = []") == {"changes": [], "lowered": 0, "kept": ["Homework"]}
    assert all_rows(site) == before

    assert pushed(room, entry(problems='["conv2d"]'), allow_lower=True)["lowered"] == 1
    pushed(room, entry())
    assert room.points() == [10]
    succeeded(room.teacher.delete(homework))
    assert [each["action"] for each in pushed(room, entry())["changes"]] == ["restore"]
    assert room.points() == [10]

    succeeded(room.teacher.patch(room.api, json={"archived": True}))
    assert (
        push(room.teacher, room.course, entry(more="attempt_limit = 3")).json()["code"]
        == "archived"
    )


def test_a_part_that_a_new_version_has_marked_by_hand_lowers_nothing(db, room):
    room.assign(due=None)
    room.sent(RIGHT)
    store(db, with_answer())
    db.commit()
    assert pushed(room, entry(more="attempt_limit = 9"))["changes"]
    assert room.points() == [10]


def test_renumbering_keeps_each_assignment_and_the_exam_its_code(room):
    exam = entry("2", "exam = { minutes = 5, code = 'owl' }")
    pushed(room, entry("1") + exam, allow_lower=True)
    text = entry("1") + entry("2", "was = '1'") + entry("3", "was = '2'\nexam.minutes = 6")
    assert "owl" not in str(pushed(room, text))
    assert [(each["title"], each["exam"]) for each in listed(room)] == [
        ("2", None),
        ("3", {"minutes": 6, "code": "owl"}),
        ("1", None),
    ]
    assert pushed(room, text)["changes"] == []


def test_a_rename_onto_a_title_that_is_taken_is_refused(room):
    pushed(room, entry("1") + entry("2") + entry("3"))
    moved_down = entry("1", "was = '2'") + entry("2", "was = '3'")
    refused = push(room.teacher, room.course, moved_down)
    assert "assignments[2].was: The course has both 2 and 3" in refused.json()["detail"]
    succeeded(room.teacher.delete(f"{room.api}/assignments/1"))
    pushed(room, moved_down)
    assert [(each["id"], each["title"]) for each in listed(room)] == [(2, "1"), (3, "2")]
    assert pushed(room, moved_down)["changes"] == []


def test_a_due_time_does_not_open_one_that_has_no_date_yet(room):
    waiting = "opens_at = 'no date yet'\n"
    pushed(room, entry(more=waiting))
    refused = push(room.teacher, room.course, entry(more=f"{waiting}due_at = {in_days(9).date()}"))
    assert items(room.learner.get(f"{room.api}/assignments")) == []
    assert "assignments[1].opens_at: Give it a time" in refused.json()["detail"]


def test_an_outdated_file_closes_nothing_and_gives_away_no_exam_unasked(room, assert_stopped):
    pushed(room, entry(more=dates(20, 30)))
    assert_stopped(entry(more=dates(-162, -152)), "closes at once")
    pushed(room, entry(more=dates(-9, 3)))
    longer = f"group_dates.B.due_at = {in_days(3).date()}"
    assert_stopped(entry(more=dates(-9, -3) + longer), "closes at once")
    pushed(room, entry(more=dates(-9, -3) + longer), allow_lower=True)
    assert_stopped(entry(more=dates(-9, -3)), "closes at once")

    hour = "exam.minutes = 60\n"
    pushed(room, entry("Exam", dates(5, 6) + hour), allow_lower=True)
    assert_stopped(entry("Exam", dates(-2, 6) + hour), "opens at once")
    pushed(room, entry("Exam", dates(-2, 6) + hour), allow_lower=True)
    assert_stopped(entry("Exam", dates(-2, 6)), "no longer an exam")
    succeeded(room.learner.post(f"{room.api}/assignments/2/start"))
    assert_stopped(entry("Exam", dates(-2, 6) + "exam.minutes = 1"), "being sat")
    assert pushed(room, entry("Exam", dates(-2, 6) + hour + "instructions = 'Hi'"))["changes"]


def test_an_exported_exam_needs_a_code_in_the_next_course_too(db, room, instructor):
    room.assign(opens=5, title="With", exam={"minutes": 5, "code": "owl"})
    room.assign(opens=6, title="Without", exam={"minutes": 5})
    exported = succeeded(room.teacher.get(f"{room.api}/files"))
    other = f"/api/v1/courses/{make_course(db, instructor, 'Other').id}"

    def codes_after_a_push():
        said = room.teacher.put(f"{other}/files", json=exported).text
        found = items(room.teacher.get(f"{other}/assignments"))
        return {each["title"]: each["exam"]["code"] for each in found}, said

    codes, said = codes_after_a_push()
    assert codes["With"] not in (None, "owl") and codes["Without"] is None
    assert codes["With"] not in said and "a new access code" in said and "no access code" in said
    assert codes_after_a_push()[0] == codes
    succeeded(room.teacher.patch(f"{other}/assignments/3", json={"exam": {"minutes": 5}}))
    assert codes_after_a_push()[0]["With"] not in (None, "owl", codes["With"])


def test_a_rename_on_either_side_adds_no_second_one_unasked(room, assert_stopped):
    pushed(room, entry())
    assert_stopped(entry("Week 1"), 'was = "Homework"')
    succeeded(room.teacher.patch(f"{room.api}/assignments/1", json={"title": "Renamed"}))
    assert_stopped(entry(problems='["conv2d", "double"]'), 'was = "Renamed"')
    pushed(room, entry("Unrelated", problems='["conv2d"]'))
    pushed(room, entry(more='was = "Renamed"') + entry("Second try"))
    assert [each["title"] for each in listed(room)] == ["Homework", "Unrelated", "Second try"]


def test_a_push_releases_no_solution_or_new_exam_unasked(room, assert_stopped):
    over = dates(-9, -3)
    assert_stopped(entry(more=over), "closed already")
    assert_stopped(entry(more="exam.minutes = 5"), "opens at once")
    pushed(room, entry(more=over + "solutions = 'never'"), allow_lower=True)
    assert_stopped(entry(more=over), "solution of double")
    pushed(room, entry(more=over), allow_lower=True)
    assert_stopped(entry(more=over, problems='["double", "conv2d"]'), "solution of conv2d")
    new = entry(more=over, problems='["double", "new"]')
    [change] = pushed(room, new, dry_run=True, unpublished=["new"])["changes"]
    assert "solution of new" in change["warning"]
    assert pushed(room, entry(more=over + "instructions = 'Hi'"))["changes"]
    succeeded(room.teacher.delete(f"{room.api}/assignments/1"))
    assert_stopped(entry(more=over + "instructions = 'Hi'"), "closed already")


def test_times_are_on_the_clock_of_the_file(room):
    text = "timezone = 'Europe/Berlin'\n" + entry(
        more="opens_at = 2025-03-01\ndue_at = 2025-04-01\ngroup_dates.B.due_at = '2025-04-02 18:00'"
    )
    pushed(room, "\ufeff" + text.replace("\n", "\r\n"), allow_lower=True)
    [made] = listed(room)
    assert (made["opens_at"], made["due_at"], made["group_dates"]["B"]["due_at"]) == (
        "2025-02-28T23:00:00Z",
        "2025-04-01T21:59:59Z",
        "2025-04-02T16:00:00Z",
    )


def test_each_fault_has_its_line_and_a_fix_and_changes_nothing(db, site, room, make_user):
    store(db, doubling("theirs"), make_course(db, make_user(role="instructor")).id)
    db.commit()
    before, good, unit = (
        all_rows(site),
        entry("Good"),
        "[[outline]]\ntitle = 'A'\nitems = [\n'conv2d',\n",
    )
    for text, line, words in [
        ("title = Deep", 1, "in quotes"),
        ("", 1, "is empty"),
        ("title =\n", 1, "Give it a value"),
        ("title\xa0= 'Deep'", 1, "no-break space"),
        ("```toml\ntitle = 'Deep'\n```", 1, "Markdown"),
        ("title = “Deep”", 1, "straight quotes"),
        ("\ntimezone = 'Berlin'", 2, "timezone: use the name of a time zone"),
        ("archived = true", 1, "Settings page"),
        ("tracks = ['cnn', 'rnn']", 1, "tracks[2]: Choose among cnn"),
        ("[[assignment]]", 1, "Did you mean assignments?"),
        ("[assignments]\ntitle = 'A'", 1, "Give a list"),
        ("assignments = [1]", 1, "Give a table"),
        ("a = " + "[" * 5000, 1, "cannot be read"),
        (
            good + entry(more="due = 2027-03-01"),
            8,
            "assignments[2].due: There is no such key here. Did you mean due_at?",
        ),
        (good + entry(more="exam = { minute = 5 }"), 8, "Did you mean minutes?"),
        (good + entry(more="due_at = 1/3/2027"), 8, "2027-03-01T23:59:59"),
        (good + entry(more="due_at = '01/03/2027'"), 8, "Give a date and a time"),
        (good + entry(more="due_at = 2027-03-14T02:30:00"), 8, "does not exist"),
        (good + entry(more='instructions = "$\\sigma$"'), 8, "backslash"),
        (good + entry(more="title = 'Again'"), 8, "given twice"),
        (good + entry(more="due_at = 2020-01-01"), 5, "must be after the assignment opens"),
        (good + good, 6, "An earlier one has this title"),
        (good + entry(problems="['theirs']"), 7, "no problem named theirs"),
        (unit + "'theirs']", 5, "no problem named theirs"),
        (unit + "'conv2d']", 4, "twice"),
        (unit + "'lesson:poling']", 5, "Did you mean lesson:pooling?"),
        (unit + "'gone.md']", 5, "There is no file gone.md"),
        (unit + "'../up.md']", 5, "outside the course's folder"),
    ]:
        refused = push(room.teacher, room.course, text)
        detail = refused.json().get("detail", "")
        assert refused.status_code == 422 and words in detail, (text, detail)
        assert detail.startswith(f"course.toml:{line}: "), (text, detail)
    assert "First steps.md shows it" in push(room.teacher, room.course, OUTLINE, pictures={}).text
    assert all_rows(site) == before


def test_the_home_follows_the_outline_and_shows_nothing_early(db, room, make_user):
    def home():
        found = room.learner.get("/").text.partition('id="found"')[2]
        return re.findall(r'href="/problems/([\w-]+)"', found)

    usual = home()
    store(db, doubling("exam"), room.course.id).held_back = True
    db.commit()
    pushed(room, OUTLINE.replace('"conv2d"', '"exam", "conv2d"'))
    assert home() == ["conv2d", "max-pool-by-hand", "double"]
    assert "/problems/exam" not in room.learner.get(f"{room.path}/read/lessons/First steps.md").text
    assign(db, room.course, "exam", "dropout")
    assign(db, room.course, "numpy-cnn", title="Later", opens_at=in_days(1))
    assert home() == ["exam", "conv2d", "max-pool-by-hand", "dropout", "double"]

    enrol(db, make_course(db, make_user(role="instructor")), room.student)
    assert home()[:2] == ["exam", "conv2d"] and sorted(home()) == sorted([*usual, "exam"])
    pushed(room, "outline = []")
    assert room.learner.get(f"{room.path}/read/lessons/second.md").status_code == 404
