"""A double click, a reload or Back repeats no action, and mixes up no fields."""

import time

from playwright.sync_api import expect

from tests.support.browser import press
from tests.support.courses import make_course


def listed(page, path):
    return page.request.get(f"/api/v1{path}").json()["items"]


def press_again_while_leaving(page, name):
    """Press a button, and again once the next page has been asked for but has not come."""
    page.get_by_role("button", name=name).evaluate("""button => {
        addEventListener("beforeunload", () => setTimeout(() => button.click(), 50), {once: true});
    }""")

    def slowly(route):
        answer = route.fetch(max_redirects=0)
        if route.request.is_navigation_request():
            time.sleep(0.3)
        route.fulfill(response=answer)

    page.route(lambda url: "/static/" not in url, slowly)
    with page.expect_navigation():
        press(page, name)
    page.unroute_all(behavior="wait")


def test_a_form_makes_one_thing_however_slow_the_next_page(visit, instructor):
    page = visit(instructor, "/courses")
    page.get_by_label("Title").fill("Vision")
    press_again_while_leaving(page, "Create course")
    assert len(listed(page, "/courses")) == 1

    page.goto("/account/tokens")
    page.get_by_label("Name").fill("Colab")
    press_again_while_leaving(page, "Create token")
    secret = page.locator(".secret").inner_text()
    page.reload()
    expect(page.locator(".secret")).to_have_text(secret)
    assert len(listed(page, "/me/tokens")) == 1


def test_a_form_that_is_sent_again_after_a_lost_answer_makes_one_thing(visit, instructor):
    page = visit(instructor, "/courses")
    page.get_by_label("Title").fill("Vision")
    page.route("**/api/v1/courses", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Create course")
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    with page.expect_navigation():
        press(page, "Create course")
    assert len(listed(page, "/courses")) == 1
    expect(page.get_by_text("reached the server the first time")).to_be_visible()
    expect(page.get_by_role("link", name="Vision")).to_be_visible()


def test_the_second_click_of_a_double_click_does_nothing_however_quick_the_first(visit, student):
    def double_click(name, shown_by_first):
        page.get_by_role("button", name=name).hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            expect(shown_by_first).to_be_visible()

    page = visit(student, "/problems/output-size")
    sent = []
    page.on("request", lambda request: sent.append(request.method))
    double_click("Submit", page.locator("#results:not(.busy) .report"))
    page.reload()
    assert sent.count("POST") == 1


def test_back_returns_to_the_assignment_form_as_it_was_left(visit, instructor, db):
    course = make_course(db, instructor)
    page = visit(instructor, f"/courses/{course.id}/assignments/new")
    rows = page.get_by_role("list", name="Problems").get_by_role("listitem")

    def points():
        return [
            (row.locator("[name=problem]").input_value(), row.get_by_label("points").input_value())
            for row in rows.all()
        ]

    def leave_and_return():
        page.get_by_role("link", name="Cancel").click()
        page.wait_for_url(lambda url: not url.endswith(("/new", "/edit")))
        page.go_back()

    page.get_by_label("Title").fill("Homework")
    for slug, worth in [("conv2d", "1"), ("max-pool", "2"), ("output-size", "3")]:
        page.get_by_label("Problem to add").select_option(slug)
        press(page, "Add problem")
        rows.last.get_by_label("points").fill(worth)
    leave_and_return()
    assert points() == [("conv2d", "1"), ("max-pool", "2"), ("output-size", "3")]
    press(page, "Create assignment")

    page.get_by_role("link", name="Edit", exact=True).click()
    rows.first.get_by_role("button", name="Remove").click()
    rows.last.get_by_role("button", name="Move up").click()
    rows.first.get_by_label("points").fill("30")
    page.get_by_label("Release solutions").select_option("at-time")
    leave_and_return()
    assert points() == [("output-size", "30"), ("max-pool", "2")]
    expect(page.get_by_label("Release time")).to_be_visible()

    page.go_back()
    page.go_back()
    expect(page.get_by_label("Title")).to_have_value("")
    assert points() == []


def test_back_refills_plain_forms_and_no_field_that_a_script_reads(visit, instructor, db):
    course = make_course(db, instructor)
    page = visit(instructor, f"/courses/{course.id}/gradebook/export")
    layout = page.locator("[name=layout]")
    layout.select_option("blackboard")
    page.goto("/account")
    page.get_by_label("Name", exact=True).fill("Half typed")
    page.go_back()
    expect(page.locator("[data-layout=blackboard]").first).to_be_hidden()
    assert layout.input_value() == "plain"
    page.go_forward()
    expect(page.get_by_label("Name", exact=True)).to_have_value("Half typed")
