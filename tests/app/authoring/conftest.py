import pytest

from tensortutor.app.authoring import jobs


@pytest.fixture(autouse=True)
def few_seeds(monkeypatch):
    monkeypatch.setattr(jobs, "SEEDS", 2)


@pytest.fixture
def author(course, instructor, client_for):
    return client_for(instructor, token=True)
