import socket

import pytest

from tests.support.world import build_world


@pytest.fixture
def world(app, db, client_for, make_user, student, instructor):
    return build_world(app, db, client_for, make_user, student, instructor)


@pytest.fixture
def offline(monkeypatch):
    """For tests that send made-up URLs: this process looks up no name and connects nowhere."""

    def refuse(*_arguments, **_options):
        raise socket.gaierror(socket.EAI_NONAME, "This test has no network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
