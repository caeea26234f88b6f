import io
import zipfile
from datetime import timedelta

import pytest

from tensortutor.app.grades.assignments.models import Assignment
from tensortutor.app.grades.marking import claims
from tensortutor.app.grades.rubrics.parts import copy_parts
from tensortutor.app.operations.personal_data import export_user
from tensortutor.app.problems.versions import store
from tensortutor.grader.protocol.errors import ProblemFault
from tests.support.courses import assign, enrol, in_days, make_course
from tests.support.doubling import HALF_RIGHT, RIGHT, WRONG
from tests.support.marking import WHY, Marker, answered, with_answer
from tests.support.responses import csv_rows, items, succeeded

SAID = "Sample remark."


@pytest.fixture
def homework(room):
    """Of its 10 points, 4 are for the written answer."""
    store(room.db, with_answer())
    room.db.commit()
    return room.assign(late_credit=[{"days": 5, "percent": 50}])


@pytest.fixture
def marker(room, homework):
    return Marker(room.teacher, room.api)


@pytest.fixture
def assistant(room, homework, make_user, client_for):
    user = make_user("helper")
    enrol(room.db, room.course, user, "assistant")
    return Marker(client_for(user), room.api)


def release(room, homework):
    succeeded(room.teacher.post(f"{homework}/release"))


def exported(room):
    export_user(room.db, room.student, file := io.BytesIO())
    return zipfile.ZipFile(file).read("records/hand_marks.json").decode()


def test_marks_reach_the_student_only_on_release(room, homework, marker, announced):
    room.sent(answered("Because."))
    lines = [{"file": "why.md", "line": 1, "text": SAID}]
    succeeded(marker.mark(room.member.id, marker.item(3), comment=SAID, line_comments=lines))
    grade = f"{homework}/grades/{room.member.id}/double"

    def seen():
        page = room.learner.get(grade.removeprefix("/api/v1")).text
        return [
            SAID in text for text in (page, room.learner.get(f"{grade}/marks").text, exported(room))
        ]

    assert (room.points(), seen()) == ([6], [False] * 3)
    release(room, homework)
    assert (room.points(), seen(), announced) == ([9], [True] * 3, [6, 9])
    assert csv_rows(room.teacher.get(f"{room.api}/gradebook/export"))[1][-1] == "9"


def test_changing_an_item_changes_everyone_who_got_it(room, homework, marker, make_user):
    others = [enrol(room.db, room.course, make_user()) for _ in range(2)]
    right, slip = marker.item(4), marker.item(-1)
    for member, given in zip([room.member, *others], [[right, slip], [right], [slip]], strict=True):
        room.sent(answered("Because."), user=member.user)
        succeeded(marker.mark(member.id, *given))
    release(room, homework)
    assert room.points() == [9, 10, 6]
    succeeded(room.teacher.put(f"{marker.path}/rubric/{slip}", json={"text": "x", "points": 0.5}))
    assert room.points() == [10, 10, 6.5]
    succeeded(room.teacher.delete(f"{marker.path}/rubric/{slip}"))
    assert (room.points(), marker.work(others[1].id)["state"]) == ([10, 10, 6], "unmarked")
    assert marker.mark(room.member.id, slip).json()["code"] == "item-deleted"


def test_marks_keep_their_share_and_return_with_their_part(room, homework, marker):
    room.sent(answered("Because.", HALF_RIGHT))
    succeeded(marker.mark(room.member.id, marker.item(2), extra_points=1))
    release(room, homework)
    for path, change, points in [
        (homework, {"problems": [{"problem": "double", "points": 20}]}, 6 + 6),
        (marker.path, {"points": 16}, 2 + 12),
        (marker.path, {"removed": True}, 10),
        (homework, {"attempt_limit": 3}, 10),
        (marker.path, {"removed": False}, 14),
    ]:
        succeeded(room.teacher.patch(path, json=change))
        assert room.points() == [points]
    assert room.teacher.patch(marker.path, json={"points": 21}).status_code == 422


def test_the_code_of_any_problem_can_be_marked(room):
    homework = room.assign()
    best, _ = room.sent(RIGHT), room.sent(WRONG)
    part = {"assignment_id": 1, "problem": "double", "title": "Style", "points": 2}
    asked = room.teacher.post(f"{room.api}/marking", json=part | {"allow_lower": False})
    assert (asked.json()["code"], room.points()) == ("grades-would-fall", [10])
    made = succeeded(room.teacher.post(f"{room.api}/marking", json=part))
    marker = Marker(room.teacher, room.api, made["id"])
    assert succeeded(marker.mark(room.member.id, extra_points=1.5))["to_mark"] == best
    release(room, homework)
    assert room.points() == [9.5]


def test_a_new_version_changes_no_grade_until_staff_take_it_up(room):
    homework = room.assign()
    room.sent(RIGHT)
    store(room.db, with_answer())
    room.db.commit()
    succeeded(room.teacher.patch(homework, json={"attempt_limit": 5}))
    assert "Why it works" in room.teacher.get(f"{room.path}/assignments/1/marking").text
    assert room.points() == [10]
    succeeded(room.teacher.post(f"{homework}/marking/take-up"))
    store(room.db, with_answer(""))
    room.db.commit()
    assert "no longer asks" in room.teacher.get(f"{room.path}/assignments/1/marking").text
    assert room.points() == [6]


def test_late_work_is_marked_only_by_choice_and_at_its_credit(room, homework, marker):
    on_time, late = room.sent(answered("First.")), room.sent(answered("Second."), days=8)
    release(room, homework)
    assert succeeded(marker.mark(room.member.id, extra_points=1))["to_mark"] == on_time
    assert room.points() == [7]
    succeeded(marker.mark(room.member.id, extra_points=4, submission_id=late))
    assert room.points() == [8]
    succeeded(room.teacher.patch(homework, json={"late_credit": []}))
    assert (room.points(), marker.work(room.member.id)["state"]) == ([6], "changed")
    assert marker.mark(room.member.id, submission_id=late).status_code == 422


def test_a_new_answer_is_flagged_and_takes_the_line_comments_along(room, homework, marker):
    room.sent(answered("One.\nTwo.\n"))
    room.sent(RIGHT)
    lines = [{"file": "why.md", "line": 2, "text": SAID}]
    succeeded(marker.mark(room.member.id, extra_points=1, line_comments=lines))
    room.sent(answered("One.\nTwo.\n", WRONG))
    assert marker.work(room.member.id)["state"] == "marked"
    new = room.sent(answered("Zero.\nOne.\nTwo.\n"))
    assert (marker.work(room.member.id)["state"], marker.next()) == ("changed", room.member.id)
    page = room.teacher.get(f"{room.path}/marking/1/students/{room.member.id}?submission={new}")
    assert "&#34;line&#34;: 3" in page.text
    assert succeeded(marker.mark(room.member.id, extra_points=1))["state"] == "marked"


def test_an_attempt_after_an_override_is_flagged(room):
    homework = room.assign()
    path = f"{homework}/grades/{room.member.id}/double/override"

    def flagged():
        has_tab = f'{room.path}/marking"' in room.teacher.get(room.path).text
        return len(items(room.teacher.get(f"{room.api}/outdated-overrides"))), has_tab

    for _ in range(2):
        room.sent(WRONG)
        succeeded(room.teacher.put(path, json={"points": 3, "comment": SAID}))
        assert flagged() == (0, False)
        room.sent(RIGHT)
        assert flagged() == (1, True)


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_two_never_mark_the_same_work_unawares(room, marker, assistant, make_user, monkeypatch):
    other = enrol(room.db, room.course, make_user())
    for user in (room.student, other.user):
        room.sent(answered("Because."), user=user)
    first, second = marker.next(), assistant.next()
    assert {first, second} == {room.member.id, other.id}
    assert assistant.mark(first, extra_points=1).json()["code"] == "being-marked"
    succeeded(marker.mark(first, extra_points=2))
    assert marker.next(first) is None
    assert assistant.mark(first, extra_points=1, revision=0).json()["code"] == "mark-changed"

    claim = f"{marker.path}/students/{second}/claim"
    assert room.teacher.put(claim).status_code == 409
    succeeded(room.teacher.put(claim, params={"take_over": True}))
    assert assistant.next() is None
    monkeypatch.setattr(claims, "now", lambda: in_days(0) + claims.LASTS + timedelta(seconds=1))
    assert assistant.next() == second


def test_bad_marks_are_refused(room, marker):
    room.sent(answered("Because."))
    for bad in (
        {"extra_points": 4.5},
        {"line_comments": [{"line": 99, "text": SAID}]},
        {"line_comments": [{"file": "other.py", "line": 1, "text": SAID}]},
    ):
        assert marker.mark(room.member.id, **bad).status_code == 422
    assert marker.work(room.member.id)["mark"] is None


def test_a_copy_has_the_rubrics_and_no_marks(room, marker, instructor):
    room.sent(answered("Because."))
    succeeded(marker.mark(room.member.id, marker.item(3)))
    course = make_course(room.db, instructor, "Next term")
    [target] = assign(room.db, course, "double").problems
    copy_parts(room.db, room.db.get(Assignment, 1).problems[0], target)
    room.db.commit()
    [part] = items(room.teacher.get(f"/api/v1/courses/{course.id}/marking"))
    assert (part["answer"], part["points"], part["rubric"][0]["points"]) == ("why.md", 4, 3)


def test_a_question_is_one_thread_that_staff_close(room, make_user, client_for):
    path = f"{room.assign()}/grades/{room.member.id}/double/question"
    classmate = client_for(enrol(room.db, room.course, make_user()).user)

    def listed(client, **query):
        return items(client.get(f"{room.api}/questions", params=query))

    assert room.teacher.post(f"{path}/replies", json={"is_open": False}).status_code == 404
    for text in ("Why?", "Please."):
        succeeded(room.learner.post(path, json={"text": text}))
    assert (len(listed(room.teacher, is_open=True)), listed(classmate)) == (1, [])
    assert room.learner.post(f"{path}/replies", json={"is_open": False}).status_code == 403
    succeeded(room.teacher.post(f"{path}/replies", json={"text": SAID, "is_open": False}))
    assert room.learner.post(path, json={"text": "But."}).json()["code"] == "question-closed"
    [thread] = listed(room.learner)
    assert [each["text"] for each in thread["messages"]] == ["Why?", "Please.", SAID]
    assert listed(room.teacher, is_open=True) == []


@pytest.mark.parametrize(
    ("by_hand", "complaint"),
    [
        (WHY.replace("40", "60") + '[[by_hand]]\ntitle = "Style"\npercent = 50\n', "100 percent"),
        (WHY * 2, "its own title"),
        (WHY.replace("why.md", "plots.md"), "plots.md is taken"),
        (WHY.replace("why.md", "why.py"), "answer"),
    ],
)
def test_a_statement_that_cannot_be_marked_is_refused(by_hand, complaint):
    with pytest.raises(ProblemFault, match=complaint):
        with_answer(by_hand)


def test_marks_that_are_not_released_count_in_the_warning_of_a_fall(room, homework, marker):
    """The cases earn nothing, so the mark is all that there is to lose."""
    room.sent(answered("Because.", WRONG), -2)
    succeeded(marker.mark(room.member.id, marker.item(3)))
    assert room.points() == [0]
    for path, change in [
        (homework, {"due_at": in_days(-3).isoformat()}),
        (homework, {"problems": [{"problem": "conv2d", "points": 10}]}),
        (marker.path, {"removed": True}),
    ]:
        asked = room.teacher.patch(path, json=change | {"allow_lower": False})
        assert asked.status_code == 409 and " 1 grade." in asked.json()["detail"], change
    succeeded(room.teacher.patch(homework, json={"attempt_limit": 3, "allow_lower": False}))
