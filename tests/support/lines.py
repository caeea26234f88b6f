import pytest

from tensortutor.grader.supervisor import process


@pytest.fixture
def environment(monkeypatch):
    """Searches are on, and do not wait for all the other tests to leave a core idle."""
    monkeypatch.setattr(process.Jail, "lower_priority", lambda jail: None)
    return {"FIND_LINES": True}
