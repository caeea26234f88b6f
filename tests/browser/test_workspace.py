import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    assert_accessible,
    assert_usable,
    press,
    transferred_bytes,
)
from tests.support.workspace import (
    choose_from_file_menu,
    editor,
    file_of,
    run,
    submit,
    write,
)

BUDGET_BYTES = 300_000
NO_PLUS_ONE = """def conv_output_size(size, kernel, padding=0, stride=1):
    return (size + 2 * padding - kernel) // stride
"""
RIGHT = NO_PLUS_ONE.replace("// stride", "// stride + 1")


@pytest.fixture
def page(visit, student):
    return visit(student, "/problems/output-size")


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def test_nothing_can_be_pressed_or_typed_into_until_the_script_has_come(visit, student):
    page, held = visit(student, "/account"), []
    page.route("**/static/problem.entry-*.js", lambda route: held.append(route))
    page.goto("/problems/output-size", wait_until="commit")
    expect(page.get_by_text("Loading the editor")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    usable = """() => [...document.querySelectorAll("main :is(button, input, summary)")]
        .filter(each => (each.focus(), each === document.activeElement))
        .map(each => each.id)"""
    assert page.evaluate(usable) == []

    held[0].continue_()
    press(page, "Submit")
    expect(page.locator("#results-status")).to_contain_text("Submission 1")
    expect(page.get_by_text("Loading the editor")).to_have_count(0)
    assert {"run", "submit", "history-tab"} <= set(page.evaluate(usable))


def test_home_filters_as_you_type_and_leads_to_a_problem(visit, student):
    page = visit(student, "/")
    assert_usable(page)
    page.get_by_role("searchbox").fill("no such words")
    expect(page.get_by_text("No problem matches")).to_be_visible()
    page.get_by_role("searchbox").fill("mini-resnet")
    page.get_by_label("Status").select_option("new")
    expect(page).to_have_url("/?q=mini-resnet&status=new")
    page.get_by_role("link", name="Convolutional networks").click()
    expect(page).to_have_url("/?track=cnn&q=mini-resnet&status=new")
    page.get_by_role("link", name="All tracks").click()
    expect(page).to_have_url("/?q=mini-resnet&status=new")
    page.locator("#found a[href='/problems/mini-resnet']").click()
    expect(editor(page)).to_contain_text("class MiniResNet")


def test_the_problem_page_is_light_and_its_assets_are_cached(visit, student):
    page = visit(student, "/problems/conv2d")
    assert 100_000 < sum(transferred_bytes(page).values()) <= BUDGET_BYTES
    page.goto("/problems/max-pool")
    assert not any(size for url, size in transferred_bytes(page).items() if "/static/" in url)


def test_run_shows_prints_and_expressions_and_spends_nothing(page):
    write(page, RIGHT.replace("    return", "    print('<b>size</b>', size)\n    return"))
    page.get_by_label("An expression to try").fill("conv_output_size(1000, 3)")
    report = run(page)
    expect(report).to_contain_text("visible cases passed")
    expect(report.get_by_text("Hidden", exact=True)).to_have_count(0)
    expect(report.get_by_text("<b>size</b>").last).to_be_attached()
    expect(report.locator(".report-output", has_text="Your expression")).to_contain_text("998")
    assert page.request.get("/api/v1/submissions").json()["items"] == []


def test_one_click_puts_a_counterexample_in_the_try_box(page):
    write(page, RIGHT.replace("    return", "    stride = min(stride, 7)\n    return"))
    shown = submit(page).locator(".report-counterexample")
    expect(shown).to_contain_text("stride=8")
    yours = re.search(r"but is (\d+)", shown.inner_text())[1]
    assert_accessible(page)
    shown.get_by_role("button", name="Put in the Try box").click()
    box = page.get_by_label("An expression to try")
    expect(box).to_have_value(shown.locator(".report-expression pre").inner_text())
    box.press("Enter")
    expect(page.locator(".report-output", has_text="Your expression")).to_contain_text(yours)


def test_an_error_is_marked_on_its_line_until_the_next_edit(page):
    write(page, RIGHT.replace("(size + 2", "(sise + 2"))
    run(page).get_by_role("button", name="Go to line 2").first.click()
    expect(page.locator(".cm-errorLine")).to_contain_text("sise")
    expect(page.locator(".cm-errorMessage")).to_contain_text("NameError")
    assert_accessible(page)
    page.keyboard.type(" # here")
    expect(page.locator(".cm-line").nth(1)).to_contain_text("+ 1 # here")
    expect(page.locator(".cm-errorMessage")).to_have_count(0)


def test_the_editor_indents_completes_matches_and_searches(page):
    write(page, "def f(x):")
    page.keyboard.press("Enter")
    page.keyboard.type("F.unf")
    page.get_by_role("option", name="unfold").click()
    page.keyboard.type("(x")
    assert page.locator(".cm-line").nth(1).text_content() == "    F.unfold(x)"
    expect(page.locator(".cm-matchingBracket")).to_have_count(2)
    page.keyboard.press("Control+f")
    page.keyboard.type("unfold")
    expect(page.locator(".cm-searchMatch")).to_have_text("unfold")
    assert_accessible(page)


def test_the_whole_page_works_by_keyboard(page):
    def tab_to(target):
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("node => node.getRootNode().activeElement === node"):
                return
        pytest.fail(f"Tab never reaches {target}")

    tab_to(page.get_by_role("tab", name="Problem"))
    page.keyboard.press("ArrowRight")
    tab_to(page.get_by_role("button", name="Show hint 1"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("tabpanel", name="Hints").get_by_role("listitem")).to_have_count(1)

    width = page.locator("#reading").bounding_box()["width"]
    tab_to(page.get_by_role("separator", name="Width"))
    page.keyboard.press("ArrowLeft")
    assert page.locator("#reading").bounding_box()["width"] < width

    tab_to(editor(page))
    write(page, RIGHT)
    expect(submit(page).locator(".report")).to_have_attribute("data-verdict", "passed")
    page.keyboard.press("Escape")
    tab_to(page.get_by_role("button", name="See the solution"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("tabpanel", name="Solution")).to_contain_text("def conv_output_size")
    assert_usable(page)


def test_panes_are_dragged_to_size_and_keep_it(page):
    box = page.get_by_role("separator", name="Width").bounding_box()
    page.mouse.move(box["x"] + 4, 400)
    page.mouse.down()
    page.mouse.move(900, 400)
    page.mouse.up()
    page.reload()
    assert page.locator("#reading").bounding_box()["width"] == pytest.approx(900, abs=20)


def test_giving_up_asks_first_and_then_shows_the_solution(page):
    solution = open_tab(page, "Solution")
    expect(solution).to_contain_text("The solution is locked")
    page.once("dialog", lambda question: question.dismiss())
    solution.get_by_role("button", name="Give up").click()

    page.context.set_offline(True)
    open_tab(page, "Solution")
    expect(solution.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(solution.get_by_text("The solution is locked")).to_be_hidden()
    page.context.set_offline(False)

    open_tab(page, "Solution")
    page.once("dialog", lambda question: question.accept())
    solution.get_by_role("button", name="Give up").click()
    expect(solution).to_contain_text("def conv_output_size")


def test_success_is_shown_only_for_the_code_that_earned_it(page):
    well_done, outdated = page.get_by_text("Well done"), page.get_by_text("For earlier code")
    write(page, RIGHT)
    submit(page)
    expect(well_done).to_be_visible()
    page.keyboard.type("x")
    expect(well_done).to_be_hidden()
    expect(outdated).to_be_visible()
    page.keyboard.press("Backspace")
    expect(well_done).to_be_visible()
    expect(outdated).to_be_hidden()

    page.context.set_offline(True)
    press(page, "Submit")
    expect(page.locator("#results-error")).to_contain_text("cannot be reached")
    expect(well_done).to_be_hidden()
    expect(page.locator("#report")).to_be_empty()


def test_history_shows_reports_compares_and_restores(page):
    for code in (RIGHT, NO_PLUS_ONE):
        write(page, code)
        submit(page)
    expect(page.locator("#solved")).to_be_visible()

    history = open_tab(page, "History")
    history.get_by_role("button", name="Compare").click()
    expect(history.locator("del")).to_contain_text("// stride + 1")
    expect(history.locator("ins")).to_have_text(NO_PLUS_ONE.splitlines()[1])

    history.get_by_text("Passed", exact=True).click()
    expect(history.locator(".report")).to_have_attribute("data-verdict", "passed")
    assert_accessible(page)
    history.get_by_role("button", name="Restore to the editor").click()
    expect(editor(page)).to_contain_text("// stride + 1")

    history.get_by_role("link", name="Open as a page").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Submission 1")
    assert_accessible(page)


def test_a_wait_shows_the_place_in_the_queue(page):
    def as_if_queued(route):
        waiting = {"status": "queued", "ahead": 2, "report": None, "report_html": None}
        route.fulfill(json=route.fetch().json() | waiting)

    held = []
    page.route("**/submissions?*", as_if_queued)
    page.route("**/submissions/1?*", lambda route: held.append(route), times=1)
    write(page, RIGHT)
    with page.expect_request("**/submissions/1?*"):
        page.get_by_role("button", name="Submit").click()
    expect(page.locator("#results-status")).to_contain_text("Number 3 in the queue")
    held[0].continue_()
    expect(page.get_by_text("Solved. Well done.")).to_be_visible()


def test_files_go_down_and_come_back_up(page):
    def upload(name, data):
        with page.expect_file_chooser() as chooser:
            choose_from_file_menu(page, "Upload")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})

    def download(kind):
        with page.expect_download() as started:
            choose_from_file_menu(page, f"Download {kind}")
        assert started.value.suggested_filename == f"output_size{kind}"
        return started.value.path().read_bytes()

    assert download(".py").decode() == file_of("output-size", "starter.py")
    write(page, "from_a_notebook = 1")
    notebook = download(".ipynb")
    assert json.loads(notebook)["nbformat"] == 4

    upload("mine.py", b"from_a_file = 2\r\n")
    expect(editor(page)).to_have_text("from_a_file = 2")
    upload("mine.ipynb", notebook)
    expect(editor(page)).to_have_text("from_a_notebook = 1")
    upload("broken.ipynb", notebook[:40])
    expect(page.locator("#file-notice")).to_contain_text("cannot be read")
    expect(editor(page)).to_have_text("from_a_notebook = 1")
