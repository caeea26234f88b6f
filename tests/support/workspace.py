"""The problem page, as a student uses it."""

from playwright.sync_api import expect

from tests.support.grading import built_in


def file_of(slug, name):
    return built_in(slug).files[name]


def editor(page):
    return page.get_by_role("textbox", name="Code editor")


def write(page, code):
    """Replace all the code, as a paste does."""
    editor(page).focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)


def write_and_save(page, code):
    with page.expect_response("**/draft"):
        write(page, code)
    expect_saved(page)


def expect_saved(page):
    expect(page.locator("[data-draft-label]")).to_have_text("Saved")


def grade(page, keys):
    """Press the keys for Run or Submit, and return the report once it is shown."""
    with page.expect_response(lambda response: "html=true" in response.url):
        page.keyboard.press(keys)
    expect(page.locator("#results")).not_to_contain_class("busy")
    return page.locator("#report")


def run(page):
    return grade(page, "Control+Enter")


def submit(page):
    return grade(page, "Control+Shift+Enter")


def choose_from_file_menu(page, item):
    page.locator("#writing summary", has_text="File").click()
    page.get_by_role("button", name=item).click()
