import pytest

from tensortutor.app.insight import grouper
from tests.support.insight import Cohort


@pytest.fixture
def settings(settings, monkeypatch):
    monkeypatch.setattr(grouper, "POLL_SECONDS", 0.02)
    return settings


@pytest.fixture
def new_room(db, make_user, client_for):
    return lambda: Cohort(db, make_user, client_for)


@pytest.fixture
def room(new_room):
    return new_room()
