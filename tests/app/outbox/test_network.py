import threading
from email.utils import format_datetime

import httpx
import pytest

from tensortutor.app.outbox import lanes, network
from tensortutor.app.outbox.errors import TryLater, Undeliverable
from tests.support.courses import in_days
from tests.support.listener import Answer, listening


def get(port):
    return network.call("GET", f"http://127.0.0.1:{port}/", allow_private=True)


def test_the_checked_address_is_called_under_its_name(monkeypatch):
    async def look_up(host):
        return ["127.0.0.1"]

    monkeypatch.setattr(network, "look_up", look_up)
    with listening(lambda call: Answer(200, f"{call.headers['Host']}{call.target}")) as port:
        answer = network.call("GET", f"http://hooks.test:{port}/A?b=%2F", allow_private=True)
    assert answer.text == f"hooks.test:{port}/A?b=%2F"


def test_an_answer_is_bounded_in_size_and_time(monkeypatch):
    monkeypatch.setattr(network, "MOST_BYTES", 1000)
    with listening(lambda call: Answer(200, "x" * 1001)) as port, pytest.raises(Undeliverable):
        get(port)
    monkeypatch.setattr(network, "SECONDS", 0.05)
    gave_up = threading.Event()
    with listening(lambda call: gave_up.wait(60) and Answer()) as port:
        with pytest.raises(TryLater, match="did not answer"):
            get(port)
        gave_up.set()


def test_retry_after_is_read_in_both_forms_and_bounded():
    def asked(text):
        return network.retry_after(httpx.Response(429, headers={"Retry-After": text}))

    assert (asked("120"), asked("soon"), asked("")) == (120, 0, 0)
    assert asked(format_datetime(in_days(1), usegmt=True)) == pytest.approx(86400, rel=0.01)
    assert lanes.backoff(1, 60, asked("9" * 400)) == lanes.LONGEST_WAIT_SECONDS
    waits = [lanes.backoff(failures, 3600) for failures in (1, 2, 3, 5000)]
    assert waits == sorted(waits) and waits[0] <= 5 and 2880 <= waits[-1] <= 3600
