import re

from playwright.sync_api import expect
from sqlalchemy import select

from tensortutor.app.grades.assignments.models import Assignment
from tensortutor.app.problems.versions import store
from tests.support.accounts import PASSWORD
from tests.support.browser import assert_usable, press
from tests.support.classroom import send_graded
from tests.support.courses import assign, enrol, make_course
from tests.support.doubling import RIGHT, doubling


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def test_from_a_new_course_to_a_student_who_is_in_it(visit, instructor, new_context):
    page = visit(instructor, "/courses", timezone_id="Europe/Berlin")
    page.get_by_label("Title").fill("Deep <b>Learning</b>")
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Berlin")
    assert_usable(page)
    press(page, "Create course")
    follow(page, "People")
    follow(page, "Import a roster")

    roster = "Nom;Courriel\nInés Muñoz;ines@school.test\n".encode("cp1252")
    page.get_by_label("A file").set_input_files(
        {"name": "r.csv", "mimeType": "text/csv", "buffer": roster}
    )
    expect(page.get_by_role("alert")).to_contain_text("not in UTF-8")
    page.get_by_label("Encoding").select_option(label="Central European")
    expect(page.get_by_role("alert")).to_contain_text("Say which column is which")
    page.get_by_label("Email", exact=True).select_option("2")
    page.get_by_label("Full name").select_option("1")
    expect(page.get_by_role("cell", name="Inés Muńoz")).to_be_visible()
    page.get_by_label("Encoding").select_option(label="Western European")
    expect(page.get_by_role("cell", name="Inés Muñoz")).to_be_visible()
    assert_usable(page)
    press(page, "Import")
    expect(page.get_by_text("Imported: 1 added")).to_be_visible()
    assert_usable(page)
    follow(page, "Inés Muñoz")
    link = page.locator(".copyable").inner_text()

    joiner = new_context().new_page()
    joiner.goto(link)
    joiner.get_by_label("Password").fill(PASSWORD)
    assert_usable(joiner)
    press(joiner, "Make my account and join")
    expect(joiner.get_by_role("heading", level=1)).to_have_text("Deep <b>Learning</b>")

    page.reload()
    press(page, "Make a password reset link")
    expect(page.locator(".copyable")).to_contain_text("/reset-password")
    assert_usable(page)


def test_the_assignment_form_keeps_what_was_typed_and_follows_the_course_s_clock(
    visit, instructor, db
):
    course = make_course(db, instructor, timezone="America/New_York")
    page = visit(instructor, f"/courses/{course.id}/assignments/new", timezone_id="Asia/Tokyo")
    page.get_by_label("Title").fill("Homework 1")
    for slug in ("conv2d", "max-pool"):
        page.get_by_label("Problem to add").select_option(slug)
        press(page, "Add problem")
    page.get_by_role("button", name="Move up").last.click()
    page.get_by_label("points").first.fill("2.5")
    page.get_by_label("Opens").fill("2026-03-01T09:00")
    page.get_by_label("Due", exact=True).fill("2026-03-08T02:30")
    press(page, "Add late credit")
    press(page, "Create assignment")
    expect(page.get_by_role("alert")).to_contain_text("Due: 02:30 does not exist on that day")
    assert_usable(page)

    page.get_by_label("Due", exact=True).fill("2026-03-07T23:59")
    press(page, "Create assignment")
    expect(page.get_by_text("80% until Sun 8 Mar 2026, 23:59 EDT")).to_be_visible()
    follow(page, "Edit")
    page.get_by_label("Attempts for each problem").fill("3")
    press(page, "Save")
    expect(page.get_by_text("3 for each problem")).to_be_visible()
    assert_usable(page)
    saved = db.scalars(select(Assignment)).one()
    assert saved.due_at.isoformat() == "2026-03-08T04:59:59+00:00"
    assert [(each.problem.slug, each.points) for each in saved.problems] == [
        ("max-pool", 2.5),
        ("conv2d", 10),
    ]


def test_regrading_overriding_and_exporting_and_what_the_student_sees(
    visit, instructor, student, db, grader
):
    course = make_course(db, instructor)
    problem = store(db, doubling(reference="def reference(n):\n    return n\n"), course.id)
    enrol(db, course, student)
    assignment = assign(db, course, "double", attempt_limit=3)
    send_graded(db, grader, student, problem, RIGHT)
    store(db, doubling(), course.id)
    db.commit()

    page = visit(instructor, f"/courses/{course.id}/regrades")
    press(page, "Preview a regrade")
    expect(page.get_by_text("1 grade would go up")).to_be_visible()
    assert_usable(page)
    press(page, "Apply, lowering no score")
    expect(page.get_by_text("1 grade changed")).to_be_visible()
    follow(page, "Gradebook")
    assert_usable(page)
    follow(page, "10")
    page.get_by_label("Extra attempts").fill("1")
    press(page, "Grant the extension")
    expect(page.get_by_text("The extension is granted.")).to_be_visible()
    page.get_by_label("Points").fill("7.5")
    page.get_by_label("Comment").fill("Shared with a friend.")
    press(page, "Set the grade")
    expect(page.get_by_text("Without that it would be 10.")).to_be_visible()
    assert_usable(page)

    follow(page, "Gradebook")
    follow(page, "Export")
    with page.expect_download() as download:
        press(page, "Download CSV")
    assert download.value.path().read_text().endswith("Sample Student,,student,,,7.5,7.5\n")

    own = visit(student, assignment.path)
    expect(own.get_by_text("Shared with a friend.")).to_be_visible()
    assert_usable(own)
    follow(own, "Doubling")
    expect(own.get_by_text("Attempts left: 3")).to_be_visible()
    own.get_by_role("button", name=re.compile("^Submit")).click()
    expect(own.get_by_text("Attempts left: 2")).to_be_visible()
