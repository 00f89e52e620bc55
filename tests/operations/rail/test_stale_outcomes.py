"""A file recorded as not taken goes again, so no approval may ignore a sign that Núclea has it."""

from pathlib import Path

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from operations.rail import attestations, dead_letters, manual, recovery
from operations.rail.models import Attestation, DeadLetter
from slc.kernel import db as sql
from slc.kernel import ticks
from slc.kernel.access.actors import SYSTEM
from slc.kernel.errors import Conflict
from tests.fixtures.rail import outbound, states


@pytest.fixture
def late(rail, submit):
    """Núclea has taken the file. `late("PRO")` lets that return through, and `late()` all the others."""
    submit()
    rail.send()
    while rail.simulator.tick():
        pass
    held = {path: path.read_bytes() for path in rail.simulator.inbound.iterdir()}
    for path in held:
        path.unlink()

    def deliver(ending=""):
        for path in [path for path in held if path.name.endswith(ending)]:
            path.write_bytes(held.pop(path))

    return deliver


@pytest.fixture
def refusal(rail, approve):
    """Approve, let the rail act on it, and return why that was refused."""

    def attempt(attestation):
        try:
            approve(attestation)
        except Conflict as conflict:
            return str(conflict)
        finally:
            rail.send()

    return attempt


def times_paid(rail, late):
    late()
    rail.run()
    rail.run("2027-03-02 12:00")
    return list(rail.paid().values())


def test_a_receipt_that_comes_between_the_two_people_stops_the_approval(rail, late, propose, refusal):
    attestation = propose("not_received")
    late("PRO")
    rail.receive()
    cause = refusal(attestation)
    assert times_paid(rail, late) == [1]
    assert "has changed" in cause


def test_so_does_a_probe_that_is_refused_as_a_repeat(rail, late, propose, refusal, clock):
    recovery.retransmit(outbound()[0].pk, actor=SYSTEM, now=clock.now)
    rail.send()
    attestation = propose("not_received")
    rail.run()
    cause = refusal(attestation)
    assert times_paid(rail, late) == [1]
    assert "has changed" in cause


@pytest.mark.parametrize("steps", [[], ["rail.collect"]], ids=["in the folder", "stored"])
def test_so_does_a_return_that_nobody_has_read(rail, late, propose, refusal, steps):
    late("PRO")
    for step in steps:
        ticks.run(step)
    cause = refusal(propose("not_received"))
    assert times_paid(rail, late) == [1]
    assert f"{outbound()[0].name}_PRO" in cause


def test_even_if_a_worker_takes_another_file_meanwhile(rail, late, propose, refusal, monkeypatch):
    attestation, other, stat = propose("not_received"), rail.simulator.inbound / "other", Path.stat
    late("PRO")
    other.touch()

    def taken_once_seen(path, **options):
        seen = stat(path, **options)
        if path == other:
            path.unlink()
        return seen

    monkeypatch.setattr(Path, "stat", taken_once_seen)
    cause = refusal(attestation)
    assert times_paid(rail, late) == [1]
    assert f"{outbound()[0].name}_PRO" in cause


def test_so_does_a_return_that_could_not_be_opened(rail, late, propose, refusal):
    name = f"{outbound()[0].name.lower()}_ret.xml"
    (rail.simulator.inbound / name).write_bytes(b"cut short")
    rail.receive()
    cause = refusal(propose("not_received"))
    assert times_paid(rail, late) == [1]
    assert name in cause


@pytest.mark.parametrize("approved", [False, True])
@pytest.mark.parametrize("receipt", [False, True])
def test_so_does_a_colleague_who_was_told_otherwise(rail, late, propose, approve, refusal, approved, receipt):
    if receipt:
        late("PRO")
        rail.receive()
    taken, not_taken = propose("received"), propose("not_received")
    if approved:
        approve(taken)
    cause = refusal(not_taken)
    assert times_paid(rail, late) == [1]
    assert ("has changed" if approved else "Decline one") in cause


@pytest.mark.parametrize("rail", ["manual"], indirect=True)
def test_so_does_a_colleague_who_hands_the_file_over(rail, submit, propose, refusal, clock):
    submit()
    rail.send()
    [file] = outbound()
    attestation = propose("not_received")
    manual.mark_sent(file.pk, reason="Núclea's portal", actor=SYSTEM, now=clock.now)
    cause = refusal(attestation)
    assert outbound() == [file]
    assert "has changed" in cause


def test_not_taken_is_questioned_if_a_receipt_came_while_the_form_was_open(rail, late, staff):
    operator, form = staff("operator"), f"/admin/rail/file/{outbound()[0].pk}/do/record_outcome/"
    said = {"outcome": "not_received", "evidence": "Ticket 1"}
    assert "dropped it" not in operator.get(form).text
    late("PRO")
    rail.receive()
    assert "shows that it reached Núclea" in operator.post(form, said).text
    assert not Attestation.objects.exists()

    page = operator.post(form, {**said, "dropped": "on"}).url
    assert f"{outbound()[0].name}_PRO" in staff("approver").get(page).text
    assert operator.post(form, {**said, "outcome": "received"}).status_code == 302


def test_a_control_number_typed_with_two_nuliquids_is_refused(late, staff):
    lines = [f"{'1' * 20};{digit * 21}" for digit in "223"]
    said = {"outcome": "received", "evidence": "Ticket 1", "nuliquids": "\n".join(lines)}
    answer = staff("operator").post(f"/admin/rail/file/{outbound()[0].pk}/do/record_outcome/", said)
    assert "Line 3 gives a second NUliquid" in answer.text


def test_asking_again_after_the_news_gets_the_payment_out(rail, submit, propose, approve, clock):
    rail.simulator.add_scenario("lose_file", 1)
    operation = submit()
    rail.run()
    for name in (f"{outbound()[0].name}_ERR", "ASLC027_11222333_20270301_00077_ERR"):
        (rail.simulator.inbound / name).write_bytes(b"cut short")
    rail.receive()
    mistaken, attestation = propose("received"), propose("not_received")
    attestations.decline(mistaken, actor=SYSTEM, now=clock.now)
    ours = DeadLetter.objects.get(file__name__startswith=outbound()[0].name)
    dead_letters.resolve(ours.pk, reason="Núclea says that it is an ERR.", actor=SYSTEM, now=clock.now)
    approve(attestation)
    rail.run()
    rail.run("2027-03-02 12:00")
    assert ([file.state for file in outbound()], rail.times_paid(operation)) == (["void", "answered"], 1)


def test_a_proposal_that_was_stored_without_its_facts_opens_and_must_be_made_again(
    rail, submit, propose, approve, staff
):
    rail.simulator.add_scenario("lose_file", 1)
    operation = submit()
    rail.run()
    stored = Attestation.objects.values().get(pk=propose("not_received").pk)
    sql.execute("SET CONSTRAINTS ALL IMMEDIATE")
    executor = MigrationExecutor(connection)
    migration = executor.loader.get_migration("rail", "0002_attestation_known")
    before = executor.loader.project_state(("rail", "0001_initial"))
    executor.unapply_migration(before.clone(), migration)
    executor.apply_migration(before, migration)

    assert Attestation.objects.values().get() == {**stored, "known": {}}
    assert "Ticket 1" in staff("approver").get(f"/admin/rail/attestation/{stored['id']}/change/").text
    with pytest.raises(Conflict, match="Ask again"):
        approve(Attestation.objects.get())
    approve(propose("not_received"))
    assert states(operation)[1] == "QUEUED"
