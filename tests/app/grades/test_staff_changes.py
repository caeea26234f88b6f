"""Nothing that staff do by the way loses a grade."""

import pytest

from tensortutor.app.actions import grades
from tensortutor.app.actions.grade_updater import GradeUpdater
from tests.support.courses import enrol, in_days
from tests.support.doubling import RIGHT
from tests.support.responses import items, succeeded
from tests.support.server import wait_until


def override(room, homework, points, member_id=None):
    path = f"{homework}/grades/{member_id or room.member.id}/double/override"
    succeeded(room.teacher.put(path, json={"points": points, "comment": "Sample comment."}))


def hold(room, homework, extra=None, **worth):
    problems = [{"problem": slug, "points": points} for slug, points in worth.items()]
    return room.teacher.patch(homework, json={"problems": problems} | (extra or {}))


def test_an_override_keeps_its_share(room):
    homework = room.assign()
    override(room, homework, 9)
    for worth, points in ((40, 36), (1 / 100, 0.01), (10, 9)):
        succeeded(hold(room, homework, {"allow_lower": False}, double=worth))
        assert room.points() == [points]


def test_a_problem_that_is_put_back_has_its_overrides_and_attempts(room, make_user):
    homework = room.assign(attempt_limit=1)
    room.sent(RIGHT, user=enrol(room.db, room.course, make_user()).user)
    override(room, homework, 9)
    succeeded(hold(room, homework, relu=10))
    assert room.points() == []
    succeeded(hold(room, homework, relu=10, double=20))
    assert room.points() == [18, 20]


def test_a_deleted_assignment_is_restored_whole(room, announced):
    homework = room.assign(attempt_limit=1)
    room.sent(RIGHT)
    succeeded(
        room.teacher.put(f"{homework}/extensions/{room.member.id}", json={"extra_attempts": 2})
    )
    succeeded(room.teacher.delete(homework))
    assert (room.points(), room.teacher.get(homework).status_code) == ([], 404)
    assert items(room.learner.get("/api/v1/assignments")) == []
    room.assign(problems=[{"problem": "relu"}])
    assert "Homework (2)" in room.teacher.get(room.path).text
    assert succeeded(room.teacher.post(f"{homework}/restore"))["title"] == "Homework (2)"
    assert (room.points(), announced) == ([10], [10, None, 10])
    assert items(room.teacher.get(f"{homework}/extensions"))[0]["extra_attempts"] == 2
    assert room.teacher.post(f"{homework}/restore").status_code == 404


@pytest.mark.parametrize("by_roster", [False, True])
def test_a_dropped_place_keeps_its_override_and_log(room, by_roster):
    homework, listed = room.assign(), {"email": "late@example.edu"}
    place = succeeded(room.teacher.post(f"{room.api}/members", json=listed))["id"]
    override(room, homework, 9, place)
    if by_roster:
        succeeded(room.roster("other@example.edu", drop_missing=True))
    else:
        succeeded(room.teacher.delete(f"{room.api}/members/{place}"))
    assert room.points() == []
    assert "Sample comment." in [each["comment"] for each in room.log()]
    assert succeeded(room.teacher.post(f"{room.api}/members", json=listed))["id"] == place
    assert room.points() == [9]


def test_a_form_from_before_someone_elses_change_is_refused(room):
    homework = room.assign()
    opened = succeeded(room.teacher.get(homework))["revision"]
    succeeded(hold(room, homework, {"revision": opened}, double=10, relu=5))
    assert (
        hold(room, homework, {"revision": opened}, double=20).json()["code"] == "assignment-changed"
    )
    assert succeeded(room.teacher.get(homework))["points"] == 15


def test_a_change_that_lowers_grades_is_counted_first(room, make_user):
    homework = room.assign()
    room.sent(RIGHT)
    room.sent(RIGHT, user=enrol(room.db, room.course, make_user()).user)
    next_term = {"opens_at": in_days(100).isoformat(), "due_at": in_days(107).isoformat()}
    asked = room.teacher.patch(homework, json=next_term | {"allow_lower": False}).json()
    assert (asked["lowered"], room.points()) == (2, [10, 10])
    succeeded(room.teacher.patch(homework, json=next_term | asked["confirm_with"]))
    assert room.points() == [None, None]


@pytest.mark.parametrize(("due", "lowered"), [(-1, None), (-3, 1), (-6, 2)])
def test_an_earlier_deadline_counts_those_who_needed_the_time(room, make_user, due, lowered):
    homework = room.assign(due=None)
    room.sent(RIGHT, -5)
    room.sent(RIGHT, -2)
    room.sent(RIGHT, -2, user=enrol(room.db, room.course, make_user()).user)
    moved = {"due_at": in_days(due).isoformat(), "allow_lower": False}
    assert room.teacher.patch(homework, json=moved).json().get("lowered") == lowered


def test_a_mistyped_id_gives_no_classmate_the_account(room, make_user, client_for):
    user = make_user(name="Sample Typist")
    typed = {"code": room.course.join_code, "email": "typist@example.edu", "student_id": "1002"}
    succeeded(client_for(user).post("/api/v1/join", json=typed))
    succeeded(room.roster("Name,Email,Student ID\nSample Other,other@example.edu,1002\n"))
    owners = {each["name"]: each["user_id"] for each in room.members()}
    assert (owners["Sample Typist"], owners["Sample Other"]) == (user.id, None)


def test_a_large_update_goes_in_batches_and_says_so(room, site, make_user, monkeypatch):
    site.background.stop("grades")
    homework = room.assign()
    for user in [room.student, *(enrol(room.db, room.course, make_user()).user for _ in range(2))]:
        room.sent(RIGHT, user=user)
    monkeypatch.setattr(grades, "BATCH", 1)
    succeeded(hold(room, homework, double=20))
    updater = GradeUpdater(site.sessions)
    for _ in ("the instructor", "the first student"):
        updater.step()
    listed = sorted(items(room.teacher.get(f"{room.api}/grades")), key=lambda g: g["member_id"])
    assert [(g["points"], g["updating"]) for g in listed] == [(20, False), (10, True), (10, True)]
    assert "50% done" in room.teacher.get(f"{room.path}/gradebook").text
    assert room.teacher.get(f"{room.api}/gradebook/export").json()["code"] == "grades-updating"
    site.background.start("grades", updater)
    wait_until(lambda: room.teacher.get(f"{room.api}/gradebook/export").is_success)
    assert room.points() == [20, 20, 20]


def test_an_override_for_someone_who_was_dropped_is_announced_when_they_return(room, announced):
    homework, member = room.assign(), f"{room.api}/members/{room.member.id}"
    room.sent(RIGHT)
    succeeded(room.teacher.patch(member, json={"active": False}))
    override(room, homework, 3)
    succeeded(room.teacher.patch(member, json={"active": True}))
    assert (room.points(), announced) == ([3], [10, 3])
