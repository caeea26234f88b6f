import pytest


@pytest.fixture
def browser(client_for, student):
    return client_for(student)
