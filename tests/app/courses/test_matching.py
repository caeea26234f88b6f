import pytest
from sqlalchemy import select

from tensortutor.app.grades.questions.models import Message, Question
from tensortutor.app.problems.versions import store
from tensortutor.grader.protocol.bundle import Bundle
from tests.support.courses import enrol, in_days, make_course
from tests.support.doubling import HALF_RIGHT, RIGHT, WRONG
from tests.support.marking import Marker, answered, with_answer
from tests.support.responses import items, succeeded
from tests.support.with_data import weights_for

DETAILS = {"email": "ines@school.test", "student_id": "00731"}


@pytest.fixture
def join(room, make_user, client_for):
    code = succeeded(room.teacher.get(f"{room.api}/join-code"))["code"]

    def as_new_user(**details):
        user = make_user()
        body = {"code": code} | DETAILS | details
        return user, succeeded(client_for(user).post("/api/v1/join", json=body))["member_id"]

    return as_new_user


def suggested(room):
    return items(room.teacher.get(f"{room.api}/matches"))


def confirm(room, match, **changes):
    return room.teacher.post(f"{room.api}/matches", json={"matches": [match | changes]})


@pytest.mark.parametrize("keep", [0, 1])
def test_two_accounts_become_one_student_with_all_their_work(room, join, client_for, admin, keep):
    path, both = room.assign(due=-2, attempt_limit=1), (join(), join())
    (first, place), (second, member) = both
    later = {"due_at": in_days(1).isoformat()}
    succeeded(room.teacher.put(f"{path}/extensions/{member}", json=later))
    sent = [room.sent(HALF_RIGHT, -3, first), room.sent(RIGHT, 0, second)]
    (kept, kept_id), (other, _) = both[keep], both[1 - keep]
    draft = "/api/v1/problems/double/draft"
    stored = succeeded(client_for(other).post("/api/v1/weights", content=weights_for(2)))
    unsent = Bundle("# unsent", weights={"w.safetensors": stored["sha256"]}).code
    succeeded(client_for(other).put(draft, json={"code": unsent, "revision": 0}))
    for _, asker in both:
        asked = [Message(from_staff=False, text="Why?")]
        room.db.add(Question(member_id=asker, assigned_id=1, messages=asked))
    room.db.commit()

    [match] = suggested(room)
    assert match == {"member_id": member, "place_id": place, "keep_id": place}
    succeeded(confirm(room, match, keep_id=kept_id))
    assert (room.points(), suggested(room)) == ([10], [])
    assert [each["user_id"] for each in room.members(q="00731")] == [kept.id]
    assert room.db.scalars(select(Question.member_id).join(Message)).all() == [kept_id] * 2
    assert client_for(other).get(room.api).status_code == 404
    succeeded(client_for(admin).delete(f"/api/v1/users/{other.id}"))
    own = client_for(kept)
    assert sorted(each["id"] for each in items(own.get("/api/v1/submissions"))) == sent
    assert succeeded(own.get(draft))["code"] == unsent
    assert own.post("/api/v1/programs/zip", json={"code": unsent}).is_success
    assert own.post("/api/v1/submissions", json={"problem": "double", "code": RIGHT}).is_error


def test_a_match_that_would_cost_a_grade_here_or_elsewhere_is_refused(room, join, db, instructor):
    path, (first, place), (second, member) = room.assign(), join(), join()
    room.sent(WRONG, user=first)
    room.sent(RIGHT, user=second)
    enrol(db, make_course(db, instructor), second)
    [match] = suggested(room)
    assert "another course" in confirm(room, match).json()["detail"]
    override = f"{path}/grades/{place}/double/override"
    succeeded(room.teacher.put(override, json={"points": 4, "comment": "On paper."}))
    assert "would lower" in confirm(room, match, keep_id=member).json()["detail"]
    assert room.points() == [4, 10]
    succeeded(room.teacher.delete(override))
    succeeded(confirm(room, match, keep_id=member))
    assert room.points() == [10]


def test_a_match_that_would_cost_a_mark_that_is_not_released_is_refused(room, join):
    store(room.db, with_answer())
    room.db.commit()
    path, (_, place), (second, member) = room.assign(), join(), join()
    room.sent(answered("Because."), user=second)
    succeeded(Marker(room.teacher, room.api).mark(member, extra_points=4))
    override = {"points": 7, "comment": "On paper."}
    succeeded(room.teacher.put(f"{path}/grades/{place}/double/override", json=override))
    assert "would lower a grade" in confirm(room, *suggested(room)).text


def test_contradicting_details_are_marked_and_left_out_of_confirm_all(room, join):
    succeeded(room.roster("Email,Student ID\nines@school.test,00731"))
    join(student_id="99")
    [match] = suggested(room)
    assert match["contradictions"] == ["student ID"]
    page = room.teacher.get(f"{room.path}/people").text
    assert "The student ID differs" in page and "Confirm all" not in page
    succeeded(confirm(room, match))
    assert len(room.members(q="ines@")) == 1


@pytest.mark.parametrize("has_account", [False, True])
def test_staffs_extension_outlives_a_late_day_and_costs_none(room, join, client_for, has_account):
    succeeded(room.teacher.patch(room.api, json={"late_days": 9}))
    path, (user, member) = room.assign(due=1), join()
    listed = {"email": "listed@school.test"}
    place = (
        room.member.id
        if has_account
        else succeeded(room.teacher.post(f"{room.api}/members", json=listed))["id"]
    )
    later = {"due_at": in_days(6).isoformat()}
    granted = succeeded(room.teacher.put(f"{path}/extensions/{place}", json=later))
    succeeded(client_for(user).put(f"{path}/late-days", json={"days": 1}))
    succeeded(confirm(room, {"member_id": member, "place_id": place}))
    [kept] = items(room.teacher.get(f"{path}/extensions"))
    assert kept["due_at"] == granted["due_at"]
    days = succeeded(room.teacher.get(f"{room.api}/members/{kept['member_id']}/late-days"))
    assert days["left"] == 9


def test_an_assistant_who_first_joined_by_code_is_confined_as_their_place_was(
    room, join, client_for
):
    user, _ = join()
    listed = {"email": "ta@school.test", "role": "assistant", "groups": ["B"]}
    made = succeeded(room.teacher.post(f"{room.api}/members", json=listed))
    place = f"{room.api}/members/{made['id']}"
    succeeded(room.teacher.patch(place, json={"is_confined": True}))
    code = succeeded(room.teacher.get(f"{place}/invitation"))["code"]
    theirs = client_for(user)
    succeeded(theirs.post("/api/v1/join", json={"code": code}))
    assert room.member.id not in [each["id"] for each in items(theirs.get(f"{room.api}/members"))]
