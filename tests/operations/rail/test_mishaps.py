"""Faults at awkward moments, each of which could pay twice, lose a message or leave work unseen."""

import pytest

from operations import holds
from operations.rail import answers, arrivals, attestations, dispatch, parking, transmission
from operations.rail.models import Answer, File, Notice
from slc.kernel import ticks
from slc.kernel.access.actors import SYSTEM
from slc.kernel.alerts.services import open_alerts
from slc.nuclea.values import Refused
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import outbound, states


@pytest.fixture
def said(actor, clock):
    """Two people record what Núclea told them of a file."""

    def attest(file, outcome, **details):
        proposed = attestations.propose(
            file.pk, outcome=outcome, evidence="By phone.", **details, actor=actor("operator"), now=clock.now
        )
        attestations.approve(proposed, actor=actor("approver"), now=clock.now)

    return attest


@pytest.fixture
def wrongly_voided(rail, submit, said):
    """An operation that Núclea took in silence, and that is back in the queue on a mistaken word."""
    rail.simulator.add_scenario("silence")
    operation = submit()
    rail.run()
    said(outbound()[0], "not_received")
    return operation


def hear_the_late_return(rail):
    rail.simulator.clear_scenarios()
    rail.simulator.tick()
    rail.receive()


def test_a_file_whose_worker_died_just_before_the_cutoff_alerts_that_day(rail, submit, clock):
    clock.set("2027-03-01 17:28")
    submit()
    dispatch.dispatch(now=clock.now)
    transmission.begin_offer(outbound()[0], "directory", actor=SYSTEM, now=clock.now)

    rail.run("2027-03-01 18:00")

    assert [alert["file"] for alert in alerts("file.unanswered")] == [outbound()[0].name]


@pytest.mark.parametrize("offered", [False, True], ids=["sealed", "offer died"])
def test_a_late_return_stops_the_second_file_that_has_not_left(rail, wrongly_voided, clock, offered):
    dispatch.dispatch(now=clock.now)
    if offered:
        transmission.begin_offer(outbound()[1], "directory", actor=SYSTEM, now=clock.now)
    hear_the_late_return(rail)

    rail.run(minutes=6)
    rail.run("2027-03-02 10:00")

    assert (rail.times_paid(wrongly_voided), outbound()[1].state) == (1, "sending" if offered else "void")


def test_one_paid_while_it_was_suspended_closes_when_it_is_resumed(rail, wrongly_voided, clock):
    ids, call = [wrongly_voided.pk], {"origin": "OPERATIONNELLE", "reason": "OTHER", "actor": SYSTEM}
    holds.suspend(ids, **call, now=clock.now)
    hear_the_late_return(rail)
    rail.run("2027-03-02 10:00")
    parking.clear_contradiction(ids, evidence="It was paid.", actor=SYSTEM, now=clock.now)
    rail.run()

    holds.resume(ids, **call, now=clock.now)
    rail.run()

    assert states(wrongly_voided) == ("close", "SETTLED")


def test_a_file_that_replaces_another_while_it_is_stored_is_kept(rail, clock, monkeypatch):
    path, store = rail.simulator.inbound / "ASLC027_ERR", arrivals.store
    path.write_bytes(b"the first")

    def store_slowly(*arguments, **options):
        monkeypatch.setattr(arrivals, "store", store)
        path.with_suffix(".part").write_bytes(b"the second")
        path.with_suffix(".part").replace(path)
        return store(*arguments, **options)

    monkeypatch.setattr(arrivals, "store", store_slowly)
    rail.run()

    assert sorted(bytes(file.content) for file in File.objects.all()) == [b"the first", b"the second"]


@pytest.mark.parametrize("code", ["ESLC0999", "ESLC0029", None], ids=["refused", "untimely", "void"])
def test_a_scheduled_answer_that_fails_does_not_displace_the_paid_one(rail, clock, said, code):
    rail.simulator.add_scenario("domicile_notice")
    rail.run()
    Answer.objects.update(occurrence="01")
    rail.simulator.add_scenario("lose_file")
    rail.run("2027-03-01 14:10")
    [file], scheduled = outbound(), Answer.objects.get()
    answers.owe([Notice.objects.get().pk], "00", now=clock.now)

    if code:
        answers.apply_verdicts(file, [], [Refused(scheduled.control_number, (code,))], now=clock.now)
    else:
        said(file, "not_received")

    found = Answer.objects.order_by("pk").values_list("occurrence", "state")
    assert list(found) == [("01", "superseded"), ("00", "queued")]


@pytest.mark.parametrize("rail", ["rest"], indirect=True)
def test_a_query_that_is_refused_holds_up_no_other(rail, submit, said, clock):
    rail.simulator.add_scenario("lose_file")
    submit()
    rail.send()
    said(outbound()[0], "received", receipt="mistyped")
    operation = submit()
    rail.send()

    rail.run()

    assert states(operation)[1] == "ACCEPTED"
    rail.run(minutes=31)
    assert [alert["file"] for alert in alerts("file.unanswered")] == [outbound()[0].name]


@pytest.mark.parametrize("rail", ["rest"], indirect=True)
def test_an_outage_seen_by_polling_ends_when_nothing_is_left_to_poll(rail, submit, said, clock):
    submit()
    rail.send()
    rail.simulator.add_scenario("unreachable")
    rail.run()
    assert [alert.cause for alert in open_alerts()] == ["polling"]
    said(outbound()[0], "not_received")
    rail.simulator.clear_scenarios()

    ticks.run("rail.watch")

    assert not open_alerts()
