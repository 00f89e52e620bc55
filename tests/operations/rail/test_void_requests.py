"""Núclea's API took a request and went down. Asked by phone, it wrongly says that the request was dropped."""

import pytest

from slc.kernel import ticks
from slc.kernel.alerts.services import open_alerts
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import fresh, outbound, states

pytestmark = pytest.mark.parametrize("rail", ["rest"], indirect=True)


@pytest.fixture
def given_up(rail, submit, propose, approve):
    """It is back in the queue, though Núclea has it."""
    operation = submit()
    rail.send()
    approve(propose("not_received"))
    return operation


def test_its_verdict_stops_the_second_payment(rail, given_up):
    ticks.run("rail.poll")
    rail.run()
    assert (states(given_up)[1], fresh(given_up).transfer.contradicted) == ("ACCEPTED", True)
    rail.run("2027-03-02 12:00")
    assert (states(given_up)[1], rail.times_paid(given_up)) == ("SETTLED", 1)
    rail.run(minutes=5)
    assert [file.poll_at for file in outbound()] == [None]


def test_a_verdict_that_comes_too_late_for_that_marks_it(rail, given_up, time_out, monkeypatch):
    rail.switch("directory")
    time_out("/api/")
    rail.run()
    monkeypatch.undo()
    rail.run(minutes=5)
    assert fresh(given_up).transfer.contradicted
    assert len(alerts("operation.contradicted")) == 1


def test_an_api_that_stays_down_is_no_outage_for_its_sake_and_is_asked_for_a_week(
    rail, submit, propose, approve, time_out
):
    submit()
    rail.send()
    time_out("/api/")
    rail.run()
    rail.switch("directory")
    approve(propose("not_received"))
    rail.run("2027-03-09 23:00")
    assert (outbound()[0].poll_at is None, open_alerts().filter(type="nuclea.unreachable").count()) == (
        False,
        0,
    )
    rail.run("2027-03-10 00:00")
    assert outbound()[0].poll_at is None
