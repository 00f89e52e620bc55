"""One transport is down and staff have switched to another. Its outage must hide no fault of that one."""

import pytest

from operations.rail import manual
from slc.kernel import ticks
from slc.kernel.access.actors import SYSTEM
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import outages, outbound

API_DOWN = "ReadTimeout: timed out"


@pytest.fixture(params=["orders", "queries"])
def api_down(request, rail, submit, time_out):
    rail.switch("rest")
    submit()
    if request.param == "queries":
        rail.send()
    time_out("/api/")
    rail.run()
    assert outages() == [API_DOWN]
    rail.switch("directory")


@pytest.fixture
def share_down(rail, settings, tmp_path):
    settings.SLC_EXCHANGE_DIR = str(tmp_path / "unmounted")
    rail.run()
    assert len(outages()) == 1


def test_a_file_that_the_agent_does_not_collect_alerts_while_the_api_is_down(rail, submit, api_down):
    submit()
    rail.send()
    rail.wait(minutes=6)
    assert outages() == [API_DOWN, "The file has not been collected from the outbound folder."]
    rail.run(minutes=5)
    assert outages() == [API_DOWN]


def test_so_does_one_that_nuclea_leaves_unanswered(api_down, send_unanswered):
    assert send_unanswered() == [outbound()[1].name]


def test_the_api_going_down_alerts_while_the_share_is_down(rail, submit, share_down, time_out):
    rail.switch("rest")
    submit()
    time_out("/api/")
    rail.run()
    assert (len(outages()), API_DOWN in outages()) == (2, True)


def test_a_file_carried_by_hand_and_never_answered_alerts_too(rail, submit, share_down, settings):
    rail.switch("manual")
    submit()
    rail.send()
    manual.mark_sent(outbound()[0].pk, reason="By the portal.", actor=SYSTEM, now=rail.clock.now)
    rail.wait(minutes=settings.SLC_SILENCE_MINUTES)
    assert [alert["file"] for alert in alerts("file.unanswered")] == [outbound()[0].name]


def test_a_lost_share_alerts_once_whichever_half_notices_first(rail, submit, settings, tmp_path):
    settings.SLC_EXCHANGE_DIR = str(tmp_path / "unmounted")
    submit()
    rail.send()
    ticks.run("rail.watch")
    rail.run()
    assert len(outages()) == 1
