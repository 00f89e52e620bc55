"""Núclea returns a payment, then says that it was paid, when its reissue is already in a file."""

import pytest
from django.test import override_settings

from operations import corrections, holds, plans
from operations.models import Case, Operation
from operations.rail import attestations, parking
from slc.kernel import ticks
from slc.kernel.access.actors import SYSTEM
from slc.kernel.audit.models import Entry
from slc.kernel.errors import Conflict
from slc.nuclea import aslc, names
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import both_transports, fresh, outbound, states
from tests.operations.rail.forging import drop, header, results, sealed


def hear(rail, content):
    drop(rail, sealed(content))
    rail.receive()


@pytest.fixture
def original(rail, submit):
    """Núclea will pay it, and has reported it as returned."""
    operation = submit()
    rail.run()
    hear(rail, results(rail, (fresh(operation).transfer.nuliquid, "06")))
    return fresh(operation)


@pytest.fixture
def reissue(original, clock):
    return Operation.objects.get(pk=plans.reissue(Case.objects.get().pk, actor=SYSTEM, now=clock.now))


@pytest.fixture
def contradict(rail, original):
    return lambda: hear(rail, results(rail, (original.transfer.nuliquid, "00")))


def payments(rail):
    rail.run(minutes=6)
    rail.run(minutes=31)
    rail.run("2027-03-02 12:00")
    return rail.paid().total()


@both_transports
def test_a_signed_file_does_not_leave_with_it_and_its_neighbour_is_paid(rail, reissue, contradict, submit):
    neighbour = submit()
    ticks.run("rail.dispatch")
    contradict()
    assert (payments(rail), rail.times_paid(neighbour), rail.times_paid(reissue)) == (2, 1, 0)


@pytest.mark.parametrize("fault", ["refuse_transmission", "out_of_window", "lose_file"])
def test_it_is_not_sent_again_after_a_send_that_failed(rail, reissue, contradict, fault):
    rail.simulator.add_scenario(fault, 1)
    rail.send()
    contradict()
    assert payments(rail) == 1


@pytest.mark.parametrize("unmounted", [False, True])
def test_a_file_that_the_agent_has_not_collected_is_taken_back(
    rail, reissue, contradict, submit, clock, actor, approve, unmounted
):
    neighbour = submit()
    rail.send()
    contradict()
    if unmounted:
        clock.advance(minutes=5)
        with override_settings(SLC_EXCHANGE_DIR=str(rail.simulator.home / "unmounted")):
            rail.send()
    clock.advance(minutes=5)
    rail.send()
    rail.run()
    file = outbound()[-1]
    assert (states(reissue)[1], [alert["file"] for alert in alerts("file.unanswered")]) == (
        "SENDING",
        [file.name],
    )
    assert Entry.objects.get(action="file.recalled").subject_id == str(file.pk)

    said = {"outcome": "not_received", "evidence": "Ticket 1", "now": clock.now}
    approve(attestations.propose(file.pk, **said, actor=actor("operator")))
    assert (payments(rail), rail.times_paid(neighbour), rail.times_paid(reissue)) == (2, 1, 0)


def test_it_is_taken_back_even_if_returns_cannot_be_listed(rail, reissue, contradict, clock):
    rail.send()
    contradict()
    rail.simulator.inbound.rmdir()
    rail.simulator.inbound.touch()
    clock.advance(minutes=5)
    rail.send()
    assert list(rail.simulator.outbound.iterdir()) == []


def test_its_file_is_not_given_to_an_operator_to_carry_and_approvers_see_it(
    rail, reissue, contradict, staff, settings
):
    settings.SLC_TRANSPORT = "manual"
    rail.send()
    contradict()
    file = outbound()[-1]
    download = f"/admin/rail/file/{file.pk}/do/download/"
    assert "must not be handed over" in staff("operator").get(download, follow=True).text
    copy = staff("auditor").get(download)
    assert copy.content == bytes(file.content)
    assert f'"DO-NOT-SEND_{file.name}"' in copy["Content-Disposition"]
    approver, listed = staff("approver"), "/admin/rail/transfer/?contradicted__exact=1"
    assert listed in approver.get("/admin/").text
    assert str(reissue.pk) in approver.get(listed).text


def test_if_it_is_refused_its_own_case_opens_frozen(rail, reissue, contradict, clock):
    rail.simulator.add_scenario("refuse_record", 1)
    rail.send()
    contradict()
    rail.run()
    with pytest.raises(Conflict, match="frozen"):
        plans.reissue(reissue.cases.get().pk, actor=SYSTEM, now=clock.now)


def test_if_it_is_returned_its_own_case_opens_frozen(rail, reissue, contradict):
    rail.run()
    contradict()
    hear(rail, results(rail, (fresh(reissue).transfer.nuliquid, "06")))
    assert reissue.cases.get().frozen


def test_so_does_that_of_a_payment_which_an_earlier_file_may_pay(rail, submit):
    rail.simulator.add_scenario("refuse_transmission", 1)
    rail.simulator.add_scenario("refuse_record", 1)
    operation = submit()
    rail.run()
    rail.clock.advance(minutes=5)
    rail.send()
    hear(rail, aslc.write_receipt(header(rail, names.parse(outbound()[0].name).answer("PRO"))))
    rail.run()
    assert (states(operation)[1], operation.cases.get().frozen) == ("REFUSED", True)


@pytest.mark.parametrize("back_in_the_queue", [False, True])
def test_clearing_every_mark_at_once_does_not_send_it(
    rail, original, reissue, contradict, clock, back_in_the_queue
):
    rail.simulator.add_scenario("refuse_transmission", 1)
    rail.send()
    contradict()
    if back_in_the_queue:
        rail.run()
    call = {"evidence": "The first payment stands", "actor": SYSTEM, "now": clock.now}
    parking.clear_contradiction([original.pk, reissue.pk], **call)
    with pytest.raises(Conflict, match="no contradictory" if back_in_the_queue else "case is frozen"):
        parking.clear_contradiction([reissue.pk], **call)
    plans.unfreeze(reissue.case_id, **call)
    assert payments(rail) == 1


@pytest.mark.parametrize("owed", [False, True])
def test_unfreezing_does_not_send_it_and_an_approver_can_drop_or_release_it(
    rail, reissue, contradict, clock, owed
):
    call = {"actor": SYSTEM, "now": clock.now}
    rail.simulator.add_scenario("refuse_transmission", 1)
    rail.send()
    contradict()
    plans.unfreeze(reissue.case_id, evidence="Ticket 1", **call)
    rail.run()
    rail.run(minutes=6)
    assert states(reissue) == ("validee", "QUEUED")

    if not owed:
        holds.suspend([reissue.pk], origin="OPERATIONNELLE", reason="OTHER", **call)
    parking.clear_contradiction([reissue.pk], evidence="Ticket 1", **call)
    if not owed:
        corrections.correct(reissue.pk, nature="ANNULATION", reason="OTHER", **call)
        plans.waive(reissue.case_id, reason="OTHER", **call)
    payments(rail)
    assert rail.times_paid(reissue) == owed
