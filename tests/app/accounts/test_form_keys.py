import pytest

from tensortutor.app.courses import lifecycle
from tests.support.responses import items, succeeded


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_a_key_is_spent_by_the_first_request_to_commit(client_for, instructor, monkeypatch):
    browser, create_course = client_for(instructor), lifecycle.create_course

    def send(key, title="Vision"):
        return browser.post("/api/v1/courses", json={"title": title}, headers={"X-Form-Key": key})

    assert send("a", "").status_code == 422
    succeeded(send("a"))
    assert send("a").json()["code"] == "done-already"

    def overtaken(*arguments):
        monkeypatch.setattr(lifecycle, "create_course", create_course)
        succeeded(send("b"))
        return create_course(*arguments)

    monkeypatch.setattr(lifecycle, "create_course", overtaken)
    assert send("b").json()["code"] == "done-already"

    copy = {"json": {"title": "Copy"}, "headers": {"X-Form-Key": "c"}}
    assert [browser.post("/api/v1/courses/1/copy", **copy).status_code for _ in "12"] == [201, 409]
    assert len(items(browser.get("/api/v1/courses"))) == 3
