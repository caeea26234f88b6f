"""The main path, against the real command: from the printed link to a grade that lasts."""

import re

from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.processes import Server
from tests.support.server import wait_until
from tests.support.workspace import editor, file_of, submit, write

RIGHT = file_of("conv2d", "solution.py")
FLIPPED = RIGHT.replace("windows, weight)", "windows, weight.flip(2, 3))")


def test_the_first_user_solves_conv2d_and_it_survives_a_restart(page, tmp_path):
    settings = {"DATA": tmp_path / "data"}
    with Server(settings) as server:
        server.wait_until_ready()
        page.goto(wait_until(lambda: re.search(r"once:\s+(http\S+)", server.log))[1])
        page.wait_for_url(f"{server.url}/")
        page.locator("#found a[href='/problems/conv2d']").click()

        write(page, FLIPPED)
        report = submit(page)
        expect(report.locator(".report-diagnosis")).to_contain_text("flip")
        expect(report.locator("[data-role=source] .lit:visible")).to_have_count(9)
        assert_accessible(page)

        write(page, RIGHT)
        statuses = submit(page).locator(".report-status").all_text_contents()
        assert len(statuses) > 4
        assert set(statuses) == {"Passed"}

    with Server(settings) as server:
        server.wait_until_ready()
        page.goto(f"{server.url}/problems/conv2d")
        expect(page.locator("#solved")).to_be_visible()
        expect(editor(page)).to_contain_text("windows, weight)")
        page.get_by_role("tab", name="History").click()
        expect(page.locator(".versions .badge")).to_contain_text(["Passed", "Failed"])
