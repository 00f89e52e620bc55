"""A file that is sent and never answered, and the manual transport."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from operations.rail import attestations
from operations.rail.models import Attestation
from slc.kernel import ticks
from slc.kernel.alerts.services import open_alerts
from slc.kernel.errors import Conflict, Forbidden
from slc.simulator.outbox import Outbox
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import fresh, outbound, states

FILES = "/admin/rail/file/"


def test_silence_alerts_once_is_probed_and_builds_no_fresh_file(rail, submit):
    rail.simulator.add_scenario("silence", 1)
    operation = submit()
    rail.run()
    rail.run(minutes=29)
    assert alerts("file.unanswered") == []
    for _ in range(3):
        rail.run(minutes=31)
    [file] = outbound()
    assert [offer.codes for offer in file.offers.order_by("number")] in (
        [[], ["ESLC0145"]],
        [["ESLC0145"], []],
    )
    assert (states(operation)[1], len(alerts("file.unanswered"))) == ("SENDING", 1)
    rail.simulator.clear_scenarios()
    rail.run()
    assert (states(operation)[1], open_alerts().count()) == ("ACCEPTED", 0)


def test_the_probe_delivers_a_file_that_was_lost_on_the_way(rail, submit):
    rail.simulator.add_scenario("lose_file", 1)
    operation = submit()
    rail.run()
    rail.run(minutes=30)
    assert (states(operation)[1], len(outbound())) == ("ACCEPTED", 1)


def test_two_people_record_that_a_file_never_arrived(rail, submit, staff, clock):
    rail.simulator.add_scenario("lose_file", 1)
    operation = submit()
    rail.run("2027-03-01 17:20")
    rail.run("2027-03-01 18:00")
    both = staff("operator", "approver")
    both.post(
        f"{FILES}{outbound()[0].pk}/do/record_outcome/", {"outcome": "not_received", "evidence": "Ticket 1"}
    )
    approval = f"/admin/rail/attestation/{Attestation.objects.get().pk}/do/approve/"
    assert "A second person" in both.post(approval).text
    assert states(operation)[1] == "SENDING"
    staff("approver").post(approval)
    rail.run("2027-03-02 10:00")
    rail.run("2027-03-03 10:00")
    assert ([file.state for file in outbound()], rail.times_paid(operation)) == (["void", "answered"], 1)


def test_a_file_that_nuclea_may_still_get_is_not_recorded_as_lost(
    rail, submit, propose, approve, api, actor, clock
):
    rail.simulator.add_scenario("lose_file", 2)
    submit()
    rail.send()
    attestation = propose("not_received")
    with pytest.raises(Forbidden):
        attestations.approve(attestation, actor=actor("operator"), now=clock.now)
    with pytest.raises(Conflict, match="still in the outbound folder"):
        approve(attestation)
    rail.run()
    api.post(f"/api/v1/files/{outbound()[0].pk}/retransmit/")
    rail.run()
    with pytest.raises(Conflict, match="offered again"):
        approve(attestation)


def test_nuliquids_told_by_nuclea_stand_in_for_a_lost_ret(rail, submit, propose, approve):
    rail.simulator.add_scenario("silence", 1)
    operation = submit()
    rail.run()
    approve(propose("received", nuliquids={operation.transfer.control_number: "1" * 21}))
    assert (fresh(operation).transfer.nuliquid, outbound()[0].state) == ("1" * 21, "answered")


@pytest.mark.parametrize("rail", ["rest"], indirect=True)
def test_a_lost_202_is_followed_up_by_the_number_that_nuclea_gives(
    rail, submit, propose, approve, monkeypatch
):
    numbers, make = [], Outbox.control_number
    monkeypatch.setattr(Outbox, "control_number", lambda *given: numbers.append(make(*given)) or numbers[-1])
    rail.simulator.add_scenario("lose_acknowledgement", 1)
    operation = submit(category="DEBIT")
    for _ in range(3):
        rail.run(minutes=20)
    assert (states(operation)[1], open_alerts().get().type) == ("SENDING", "file.unanswered")
    approve(propose("received", receipt=numbers[0]))
    rail.run()
    assert (states(operation)[1], rail.times_paid(operation)) == ("SETTLED", 1)


def test_on_the_manual_transport_staff_carry_the_file_and_its_returns(rail, submit, staff):
    operator, operation = staff("operator"), submit()
    operator.post(
        "/admin/rail/window/do/switch_transport/", {"transport": "manual", "reason": "Both links are down"}
    )
    rail.send()
    [file] = outbound()
    assert list(rail.simulator.outbound.iterdir()) == []
    (rail.simulator.outbound / file.name).write_bytes(operator.get(f"{FILES}{file.pk}/do/download/").content)
    operator.post(f"{FILES}{file.pk}/do/mark_sent/", {"reason": "Núclea's portal"})
    while rail.simulator.tick():
        pass
    for path in sorted(rail.simulator.inbound.iterdir()):
        answers = [
            operator.post(f"{FILES}do/upload/", {"file": SimpleUploadedFile(path.name, path.read_bytes())})
            for _ in range(2)
        ]
        assert (answers[0].status_code, "already been received" in answers[1].text) == (302, True)
    ticks.run("rail.inbound")
    assert (states(operation)[1], [offer.outcome for offer in file.offers.all()]) == (
        "ACCEPTED",
        ["delivered"],
    )


def test_a_file_that_an_operator_downloaded_is_never_taken_for_one_that_did_not_leave(rail, submit, api):
    operation = submit()
    ticks.run("rail.dispatch")
    api.get(f"/api/v1/files/{outbound()[0].pk}/content/")
    rail.run("2027-03-01 18:00")
    assert (outbound()[0].state, states(operation)[1]) == ("sending", "SENDING")
