"""A call that keeps timing out costs its own time, and holds up no other payment."""

import itertools
from types import SimpleNamespace

import httpx
import pytest

from operations.models import Operation
from operations.rail import packing
from slc.kernel import ticks
from tests.fixtures.rail import ACCOUNT, fresh, outbound, states

over_rest = pytest.mark.parametrize("rail", ["rest"], indirect=True)


def to_accounts(submit, count):
    """Each of these goes in a request of its own."""
    return [submit(account={**ACCOUNT, "number": f"7700{number}"}) for number in range(count)]


def notices(rail, count):
    rail.simulator.add_scenario("domicile_notice", count)
    rail.simulator.tick()
    rail.receive()
    return list(Operation.objects.order_by("pk"))


@pytest.mark.parametrize("stuck", [1, 3])
def test_notices_that_the_bank_hangs_on_let_the_others_be_credited(rail, time_out, stuck):
    operations = notices(rail, stuck + 2)
    time_out(*(one.reference for one in operations[:stuck]))
    for _round in range(stuck + 1):
        rail.run(minutes=5)
    assert [states(one)[1] for one in operations] == ["SENDING"] * stuck + ["SETTLED"] * 2


def test_a_bank_that_is_down_costs_one_time_out_a_round(rail, time_out):
    notices(rail, 4)
    unanswered = time_out("/bank/")
    rail.run()
    rail.run(minutes=5)
    assert len(unanswered) == 2


@over_rest
@pytest.mark.parametrize("stuck", [1, 2])
def test_queries_that_nuclea_hangs_on_let_the_other_verdicts_come(rail, submit, time_out, stuck):
    operations = to_accounts(submit, stuck + 1)
    rail.send()
    time_out(*(file.receipt for file in outbound()[:stuck]))
    for _round in range(stuck + 1):
        rail.run(minutes=5)
    assert sorted(states(one)[1] for one in operations) == ["ACCEPTED"] + ["SENT"] * stuck


@over_rest
def test_after_a_switch_a_new_file_goes_before_the_requests_that_keep_timing_out(
    rail, submit, time_out, clock
):
    to_accounts(submit, 4)
    unanswered = time_out("/api/")
    rail.send()
    clock.advance(minutes=1)
    rail.switch("directory")
    submit()
    ticks.run("rail.dispatch")
    unanswered.clear()
    ticks.run("rail.transmit")
    assert (len(list(rail.simulator.outbound.iterdir())), len(unanswered)) == (1, 1)


@over_rest
def test_a_switch_is_seen_after_one_time_out_and_saves_the_requests_that_have_not_left(
    rail, submit, time_out
):
    to_accounts(submit, 4)
    time_out("/api/")
    ticks.run("rail.dispatch")
    ticks.run("rail.transmit")
    rail.switch("directory")
    rail.send()
    assert [file.state for file in outbound()[:4]] == ["sending", "void", "void", "void"]
    assert outbound()[4].records == 3


@over_rest
def test_with_a_slow_custody_requests_are_committed_before_the_step_is_killed(rail, submit, monkeypatch):
    operations = to_accounts(submit, 3)
    monkeypatch.setattr(packing, "time", SimpleNamespace(monotonic=itertools.count(step=40).__next__))
    ticks.run("rail.dispatch")
    assert len(outbound()) == 2
    rail.run()
    assert ([states(one)[1] for one in operations], len(outbound())) == (["ACCEPTED"] * 3, 3)


@over_rest
@pytest.mark.parametrize("address", ["127.0.0.1/api", "http://127.0.0.1:port/api"])
def test_a_request_to_a_mistyped_address_never_left(rail, submit, settings, address):
    settings.SLC_NUCLEA_URL = address
    operation = submit()
    rail.send()
    rail.switch("directory")
    rail.run(minutes=1)
    assert states(operation)[1] == "ACCEPTED"


@over_rest
def test_one_that_was_answered_with_a_broken_address_may_have_left(rail, submit, monkeypatch):
    redirect = httpx.Response(302, headers={"Location": "https:login"})
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lambda transport, request: redirect)
    submit()
    rail.send()
    assert [offer.outcome for offer in outbound()[0].offers.all()] == ["unknown"]


def test_a_mistyped_address_of_the_bank_is_an_outage(rail, settings):
    settings.SLC_DOMICILE_URL = "http://127.0.0.1:port/bank"
    [operation] = notices(rail, 1)
    rail.run()
    assert "Invalid port" in fresh(operation).transfer.error
