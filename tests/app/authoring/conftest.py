import pytest

from tensortutor.app.authoring import jobs
from tests.support.courses import enrol, make_course


@pytest.fixture(autouse=True)
def few_seeds(monkeypatch):
    monkeypatch.setattr(jobs, "SEEDS", 2)


@pytest.fixture
def course(db, instructor, student):
    course = make_course(db, instructor)
    enrol(db, course, student)
    return course


@pytest.fixture
def author(course, instructor, client_for):
    return client_for(instructor, token=True)
