import pytest

from tests.support.world import build_world


@pytest.fixture
def world(db, client_for, make_user, student, instructor, admin):
    return build_world(db, client_for, make_user, student, instructor)
