from urllib.parse import urlsplit

from sqlalchemy import func, select

from tensortutor.app.accounts.models import User
from tests.support.accounts import PASSWORD, who_is
from tests.support.courses import enrol, in_days, make_course
from tests.support.doubling import RIGHT
from tests.support.responses import csv_rows, items, succeeded

ROSTER = "Name,Email,Student ID\nInés Ejemplo,ines@school.test,00731"
SIGN_UP = {"name": "Inés", "username": "ines", "password": PASSWORD}


def invite(room):
    """The place that a roster makes, and the path of its personal link."""
    succeeded(room.roster(ROSTER))
    _, [*_, link] = csv_rows(room.teacher.get(f"{room.api}/invitations"))
    return room.members(q="00731")[0], urlsplit(link).path


def join_code(room):
    return succeeded(room.teacher.get(f"{room.api}/join-code"))["code"]


def join(client, code, **details):
    return client.post("/api/v1/join", json={"code": code, **details})


def test_an_imported_student_makes_an_account_from_their_link_once(room, client, db):
    place, link = invite(room)
    assert "Inés Ejemplo" in client.get(link).text
    short = client.post(link, data=SIGN_UP | {"password": "short"})
    assert (short.status_code, 'value="ines"' in short.text) == (422, True)
    assert client.post(link, data=SIGN_UP).url.path == room.path
    assert who_is(client) == "ines"
    [joined] = room.members(q="00731")
    assert (joined["id"], joined["name"], bool(joined["user_id"])) == (
        place["id"],
        "Inés Ejemplo",
        True,
    )

    client.cookies.clear()
    assert client.post(link, data=SIGN_UP | {"username": "second"}).status_code == 409
    assert db.scalar(select(func.count()).where(User.username == "second")) == 0
    succeeded(room.teacher.post(f"{room.api}/members/{place['id']}/reset-link"))


def test_a_roster_neither_reveals_nor_touches_an_existing_account(room, make_user, client_for):
    victim = make_user("victim", name="Secret Name", email="victim@school.test", password=PASSWORD)
    room.assign()
    room.sent(RIGHT, user=victim)

    def imported(name):
        report = room.roster(f"Username,Email\n{name},{name}@school.test")
        [place] = room.members(q=name)
        path = f"{room.api}/members/{place.pop('id')}"
        links = [room.teacher.post(f"{path}/{kind}-link") for kind in ("reset", "sign-in")]
        answers = succeeded(report)["people"], place, [link.json() for link in links]
        return repr(answers).replace(name, "someone")

    assert imported("victim") == imported("nobody")
    assert room.points() == []
    assert items(client_for(victim).get("/api/v1/courses")) == []


def test_an_existing_account_brings_its_work_and_stays_its_owner_s(room, make_user, client_for):
    owner = make_user(password=PASSWORD)
    room.assign()
    room.sent(RIGHT, user=owner)
    place, link = invite(room)
    succeeded(join(client_for(owner), f"https://tutor.test{link}"))
    assert room.points() == [10]
    for kind in ("reset", "sign-in"):
        assert room.teacher.post(f"{room.api}/members/{place['id']}/{kind}-link").status_code == 403


def test_a_link_is_useless_when_altered_replaced_or_tried_by_staff(room, client):
    place, link = invite(room)
    assert join(room.teacher, link).status_code == 409
    assert client.get(link.replace(f"/{place['id']}-", f"/{room.member.id}-")).status_code == 404
    new = succeeded(room.teacher.post(f"{room.api}/members/{place['id']}/invitation"))
    assert (client.get(link).status_code, client.get(new["url"]).status_code) == (404, 200)


def test_a_place_taken_by_the_wrong_person_is_freed(room, make_user, client_for):
    room.assign()
    (place, link), wrong = invite(room), make_user()
    succeeded(join(client_for(wrong), link))
    room.sent(RIGHT, user=wrong)
    new = succeeded(room.teacher.post(f"{room.api}/members/{place['id']}/invitation"))
    assert room.points() == [None]
    assert client_for(wrong).get(room.api).status_code == 404
    succeeded(join(client_for(make_user()), new["code"]))


def test_the_course_s_code_works_as_typed_until_it_is_withdrawn(
    room, client, make_user, client_for
):
    code = join_code(room)
    page = client.get("/join", params={"code": f" {code.lower().replace('-', ' ')} "})
    assert client.post(page.url.path, data=SIGN_UP).url.path == room.path
    assert succeeded(client.get(room.api))["role"] == "student"

    latecomer = client_for(make_user())
    newer = succeeded(room.teacher.post(f"{room.api}/join-code"))["code"]
    assert join(latecomer, code).status_code == 404
    succeeded(room.teacher.patch(room.api, json={"archived": True}))
    assert join(latecomer, newer).status_code == 404
    succeeded(room.teacher.patch(room.api, json={"archived": False}))
    succeeded(room.teacher.delete(f"{room.api}/join-code"))
    assert [join(latecomer, tried).status_code for tried in (newer, "-")] == [404, 404]


def test_someone_who_was_dropped_keeps_their_grades_but_cannot_come_back_by_code(room):
    room.assign()
    room.sent(RIGHT)
    path = f"{room.api}/members/{room.member.id}"
    succeeded(room.teacher.delete(path))
    assert room.learner.get(room.api).status_code == 404
    assert join(room.learner, join_code(room)).status_code == 403
    assert room.points() == []
    succeeded(room.teacher.patch(path, json={"active": True}))
    assert room.points() == [10]


def test_joining_by_code_takes_a_listed_place_only_when_staff_confirm(room, make_user, client_for):
    assignment, (place, _), joiner = room.assign(due=-2), invite(room), make_user()
    later = {"due_at": in_days(1).isoformat()}
    succeeded(room.teacher.put(f"{assignment}/extensions/{place['id']}", json=later))
    own = succeeded(join(client_for(joiner), join_code(room), email="INES@school.test"))
    room.sent(RIGHT, user=joiner)
    assert (room.members(q="00731"), room.points()) == ([place], [])

    matches = items(room.teacher.get(f"{room.api}/matches"))
    assert matches == [{"member_id": own["member_id"], "place_id": place["id"]}]
    assert "Are these the same people?" in room.teacher.get(f"{room.path}/people").text
    succeeded(room.teacher.post(f"{room.api}/matches", json={"matches": matches}))
    [merged] = room.members(q="ines@")
    assert (merged["user_id"], merged["student_id"], room.points()) == (joiner.id, "00731", [10])


def test_a_personal_link_after_the_code_leaves_one_place_with_its_override(
    room, make_user, client_for
):
    assignment, (place, link), joiner = room.assign(), invite(room), client_for(make_user())
    override = {"points": 7, "comment": "Done on paper."}
    succeeded(room.teacher.put(f"{assignment}/grades/{place['id']}/double/override", json=override))
    own = succeeded(join(joiner, join_code(room)))
    succeeded(join(joiner, link))
    assert [each["id"] for each in room.members(q="00731")] == [own["member_id"]]
    assert (len(room.members()), room.points()) == (3, [7])


def test_an_integration_makes_signs_in_and_submits_for_its_own_students(
    room, client_for, instructor, db
):
    room.assign()
    script, body = client_for(instructor, course_id=room.course.id), {"external_id": "u-17"}
    made, again = (script.post(f"{room.api}/members", json=body) for _ in range(2))
    assert (made.status_code, again.status_code, made.json()) == (201, 200, again.json())
    member = made.json()
    work = {"problem": "double", "code": RIGHT, "user_id": member["user_id"]}
    succeeded(script.post("/api/v1/submissions?wait=60", json=work))
    [grade] = items(script.get(f"{room.api}/grades"))
    assert (grade["external_id"], grade["points"]) == ("u-17", 10)

    link_path = f"{room.api}/members/{member['id']}/sign-in-link"
    assert "/enter?key=" in succeeded(script.post(link_path))["url"]
    enrol(db, make_course(db, instructor), db.get(User, member["user_id"]))
    assert script.post(link_path).status_code == 403

    narrow = client_for(instructor, scopes=["courses:write"])
    assert narrow.post(f"{room.api}/members", json={"external_id": "u-18"}).status_code == 403
