"""Students who come by an LMS and a roster file, or by an LMS and campus sign-on."""

import pytest
from sqlalchemy import select

from tensortutor.app.accounts.models import User
from tensortutor.app.integrations.lti.models import Identity
from tensortutor.app.integrations.lti.vocabulary import CORE
from tensortutor.app.problems.versions import store
from tests.support.accounts import PASSWORD, who_is
from tests.support.classroom import send_graded
from tests.support.courses import assign, enrol, in_days, make_course
from tests.support.doubling import HALF_RIGHT, RIGHT, doubling
from tests.support.lms.campus import hidden
from tests.support.outbox import settle
from tests.support.responses import items, succeeded
from tests.support.world import all_rows

DRAFT = "/api/v1/problems/double/draft"


@pytest.fixture
def homework(campus):
    """The API's path of an assignment, in an LMS course whose roster has no students yet."""
    people = campus.lms.course.people
    learner = people.pop("ada")
    path = campus.assign(attempt_limit=1, opens_at=in_days(-9).isoformat())
    campus.link = campus.pick("Homework")[0]
    settle(campus.site)
    people.update(ada=learner, bo=learner, cy=learner)
    return path


def list_student(campus, name, **details):
    row = {"name": f"Sample {name.title()}"} | (details or {"email": f"{name}@example.edu"})
    return succeeded(campus.admin.post(f"{campus.api()}/members", json=row))["id"]


def students(campus):
    listed = items(campus.admin.get(f"{campus.api()}/members"))
    return sorted(each["name"] for each in listed if each["role"] == "student")


def read_roster(campus):
    succeeded(campus.admin.post(f"{campus.api()}/lms/roster"))
    settle(campus.site)


def join_by_campus(sign_on, campus, db):
    place = list_student(campus, "ada")
    browser = sign_on.arrive("ada")
    browser.post(f"/campus/courses/{place}")
    return browser, place, db.scalars(select(User).filter_by(username="ada")).one()


def test_the_lms_takes_the_places_of_an_imported_roster(campus, homework):
    ada = list_student(campus, "ada", email="ADA@example.edu")
    override = {"points": 10, "comment": "On paper."}
    succeeded(campus.admin.put(f"{homework}/grades/{ada}/double/override", json=override))
    list_student(campus, "bo", student_id="007", email="alias@example.edu")
    list_student(campus, "stranger", student_id="008")
    campus.open("bo", campus.link, changes={CORE + "lis": {"person_sourcedid": "007"}})
    read_roster(campus)
    campus.open("ada", campus.link)
    campus.open("cy", campus.link, changes={CORE + "lis": {"person_sourcedid": "008"}})
    assert len(students(campus)) == len(set(students(campus)))
    members = campus.members()
    assert (members["ada"]["id"], members["bo"]["student_id"]) == (ada, "007")
    assert members["stranger"]["user_id"] is None
    assert campus.grades() == [{"ada": 10}]


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_linking_makes_one_student_with_all_the_work(
    sign_on, campus, homework, db, grader, instructor, client_for
):
    by_campus, _, user = join_by_campus(sign_on, campus, db)
    read_roster(campus)
    assert students(campus).count("Sample Ada") == 1
    by_lms = campus.open("ada", campus.link)
    assert by_lms.landed_at.startswith("/campus/listed?next=%2Fproblems%2Fdouble")
    assert who_is(by_lms) != "ada"
    launched = db.scalars(select(Identity).filter_by(subject="ada")).one().user
    campus.sent("ada", HALF_RIGHT, -2)
    send_graded(db, grader, user, campus.problem, RIGHT, -1)
    elsewhere = make_course(db, instructor)
    enrol(db, elsewhere, launched)
    assign(db, elsewhere, "double")
    for browser, code in ((by_campus, "# campus"), (by_lms, "# lms")):
        succeeded(browser.put(DRAFT, json={"code": code, "revision": 0}))
        succeeded(browser.post("/api/v1/worksheets/max-pool-by-hand", json={}))
        succeeded(browser.post("/api/v1/problems/double/backups", json={"code": f"{code} old"}))
    token = client_for(launched, token=True)
    assert campus.grades() == [{"ada": 10}]

    by_lms.follow_redirects = True
    sign_on.link(by_lms, "ada")
    assert [who_is(each) for each in (by_lms, by_campus, token)] == ["ada", "ada", None]
    assert students(campus).count("Sample Ada") == 1
    assert campus.grades() == [{"ada": 20}]
    again = campus.open("ada", campus.link)
    assert again.landed_at.startswith("/problems/double") and who_is(again) == "ada"
    assert len(items(again.get("/api/v1/submissions"))) == 2
    kept = again.get(DRAFT).text
    rows = str(all_rows(campus.site)["backups"])
    assert "# campus" in kept and all(f"'# {x}'" in rows for x in ("lms", "lms old", "campus old"))
    # Both submissions are practice there, and the better one was sent from the other account.
    [grade] = items(client_for(instructor).get(f"/api/v1/courses/{elsewhere.id}/grades"))
    assert grade["points"] == 10


def test_a_link_that_would_cost_a_grade_changes_nothing(sign_on, campus, homework, db):
    _, place, _ = join_by_campus(sign_on, campus, db)
    by_lms = campus.open("ada", campus.link)
    by_lms.follow_redirects = True
    campus.sent("ada", RIGHT)
    override = f"{homework}/grades/{place}/double/override"
    succeeded(campus.admin.put(override, json={"points": 4, "comment": "On paper."}))
    asked = sign_on.prove(by_lms, "ada")
    assert "would lower a grade" in sign_on.confirm(by_lms, asked).text
    assert students(campus).count("Sample Ada") == 2 and who_is(by_lms) != "ada"
    succeeded(campus.admin.delete(override))
    assert sign_on.confirm(by_lms, asked).status_code == 200
    assert campus.grades() == [{"ada": 20}]


def test_attempts_from_before_a_place_was_detached_lower_no_grade(sign_on, room, client_for):
    homework, place = room.assign(attempt_limit=1), f"{room.api}/members/{room.member.id}"
    room.sent(HALF_RIGHT, -2)
    succeeded(room.teacher.patch(place, json={"email": "ada@example.edu"}))
    succeeded(room.teacher.post(f"{place}/invitation"))
    sign_on.arrive("ada").post(f"/campus/courses/{room.member.id}")
    room.sent(RIGHT, -1, room.db.scalars(select(User).filter_by(username="ada")).one())
    browser = client_for(room.student)
    refused = sign_on.confirm(browser, sign_on.prove(browser, "ada"))
    assert room.points() == [10] and "would lower" in refused.text
    succeeded(
        room.teacher.put(f"{homework}/extensions/{room.member.id}", json={"extra_attempts": 1})
    )
    sign_on.link(browser, "ada")
    assert room.points() == [10]


def test_an_lms_gains_no_rights_over_the_server(sign_on, campus, link):
    sign_on.link(sign_on.admin, "ada")
    by_lms = campus.open("ada", link)
    by_lms.follow_redirects = True
    assert "cannot be linked with an instructor" in sign_on.prove(by_lms, "ada").text


@pytest.mark.parametrize("is_staff_first", [True, False])
def test_a_launch_opens_no_account_that_is_staff_outside_the_lms(
    sign_on, campus, link, db, instructor, make_user, client_for, is_staff_first
):
    elsewhere, user = make_course(db, instructor), make_user("ada")
    sign_on.link(by_campus := client_for(user), "ada")
    place = enrol(db, elsewhere, user, "assistant" if is_staff_first else "student")
    by_lms = campus.open("ada", link)
    by_lms.follow_redirects = True
    sign_on.link(by_lms, "ada")
    place.role = "assistant"
    db.commit()
    people = f"/api/v1/courses/{elsewhere.id}/members"
    asked = campus.launch("ada", link)
    assert campus.browser.get(people).status_code == 401
    assert "/sign-in?next=%2Fproblems%2F" in asked.text
    succeeded(by_campus.get(people))

    place.active = False
    db.commit()
    assert who_is(campus.open("ada", link)) == "ada"
    user.role = "instructor"
    db.commit()
    campus.launch("ada", link)
    assert who_is(campus.browser) is None


def test_a_linked_teacher_has_by_a_launch_only_the_rights_that_the_lms_gives(
    sign_on, campus, link, db, instructor
):
    by_lms = campus.open("teacher", link)
    by_lms.follow_redirects = True
    sign_on.link(by_lms, "teacher")
    succeeded(campus.open("teacher", link).get(f"{campus.api()}/members"))

    elsewhere = make_course(db, instructor)
    store(db, doubling("private"), elsewhere.id)
    user = db.scalars(select(Identity).filter_by(subject="teacher")).one().user
    enrol(db, elsewhere, user, "instructor")
    picker = campus.launch("teacher")
    assert "problem/conv2d/" in picker.text and "problem/private/" not in picker.text
    again = campus.browser.post("/lti/pick", data={"ticket": hidden(picker, "ticket")})
    assert "problem/conv2d/" in again.text and "problem/private/" not in again.text


def test_an_lms_accounts_password_and_tokens_gain_no_staff_place(
    sign_on, campus, link, db, instructor, make_user, client_for
):
    sign_on.link(client_for(user := make_user("ada")), "ada")
    enrol(db, make_course(db, instructor), user, "assistant")
    by_lms = campus.open("ada", link)
    by_lms.follow_redirects = True
    succeeded(by_lms.put("/api/v1/me/password", json={"new": PASSWORD}))
    assert "staff of a course" in sign_on.prove(by_lms, "ada", current=PASSWORD).text
    succeeded(client_for(user).put("/api/v1/me/password", json={"new": PASSWORD}))
    sign_on.link(by_lms, "ada", current=PASSWORD)
    assert who_is(by_lms) == "ada"


def test_a_password_account_outlives_one_that_sign_on_made(world, sign_on, db, client_for, site):
    """The world's student has a row in most tables, and here it is their account that goes."""
    sign_on.link(client_for(world.student), "ada")
    keeper = world.rival
    keeper.role = "student"
    browser = client_for(keeper)
    succeeded(browser.put("/api/v1/me/password", json={"new": PASSWORD}))
    db.commit()
    before = all_rows(site)
    sign_on.link(browser, "ada", current=PASSWORD)
    after = all_rows(site)
    assert who_is(sign_on.arrive("ada")) == "rival"
    assert {name for name in before if len(after[name]) < len(before[name])} == {
        "users",
        "credentials",
    }
