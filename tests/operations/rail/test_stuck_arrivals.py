"""A file in the inbound folder cannot be read or removed, as when the agent leaves it to another user."""

from pathlib import Path

import pytest

from operations.rail import arrivals
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import outages, outbound, states
from tests.operations.rail.forging import drop


@pytest.fixture(params=["read_bytes", "unlink"])
def stuck(request, rail, monkeypatch):
    call, path = getattr(Path, request.param), rail.simulator.inbound / "stuck"

    def denied(other):
        if other == path:
            raise PermissionError(13, "Permission denied", path.name)
        return call(other)

    drop(rail, b"old", path.name)
    monkeypatch.setattr(Path, request.param, denied)
    rail.run()
    assert outages() == ["[Errno 13] Permission denied: 'stuck'"]
    return path


def test_however_many_there_are_later_returns_are_read(rail, stuck, submit, monkeypatch):
    monkeypatch.setattr(arrivals, "BATCH", 1)
    operation = submit()
    rail.run()
    assert states(operation)[1] == "ACCEPTED"


def test_its_alert_lasts_until_it_is_gone(rail, stuck, submit, monkeypatch):
    monkeypatch.setattr(arrivals, "BATCH", 1)
    submit()
    rail.run()
    assert len(outages()) == len(alerts("nuclea.unreachable")) == 1
    stuck.rename(stuck.with_name("mended"))
    rail.run()
    assert outages() == []


def test_it_does_not_hide_a_file_that_nuclea_leaves_unanswered(stuck, send_unanswered):
    assert send_unanswered() == [outbound()[0].name]


def test_nor_one_that_the_agent_does_not_collect(rail, stuck, submit):
    submit()
    rail.send()
    rail.wait(minutes=6)
    assert "The file has not been collected from the outbound folder." in outages()
