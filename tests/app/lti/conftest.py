import pytest

from tests.support.lms.campus import Campus
from tests.support.lms.site import running_lms


@pytest.fixture
def profile():
    """A test of behaviour that differs between the two parametrises this."""
    return "canvas"


@pytest.fixture
def lms(profile, client):
    with running_lms(profile, lambda: client.get("/lti/jwks").json()) as running:
        yield running


@pytest.fixture
def unregistered(lms, client, client_for, admin, db, grader):
    return Campus(lms, client, client_for(admin), db, grader)


@pytest.fixture
def campus(unregistered):
    unregistered.register()
    return unregistered


@pytest.fixture
def link(campus):
    """To the doubling problem, with a column of 10 points."""
    return campus.pick("Doubling")[0]
