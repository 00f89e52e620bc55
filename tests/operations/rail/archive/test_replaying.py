"""Each state in which a backup can leave something that has gone out since."""

import pytest

from custody.models import Certificate
from custody.selectors import active_certificate
from operations import corrections, holds, plans, preparation
from operations.models import Case, Operation
from operations.orders import read_account
from operations.rail import answers, attestations, manual, parking
from operations.rail.archive import guard
from operations.rail.models import Answer, DeadLetter, File, Offer
from slc.kernel import ticks
from slc.kernel.access.actors import SYSTEM
from slc.kernel.errors import Conflict
from tests.fixtures.kernel import alerts, published
from tests.fixtures.rail import OTHER_ACCOUNT, both_transports, fresh, outbound, states
from tests.operations.collectives.calls import counts, finished, payment, post_batch

PAYDAY = "2027-03-02 10:00"


@pytest.fixture
def by(clock):
    return {"actor": SYSTEM, "now": clock.now}


def columns(operation):
    row = Operation.objects.filter(pk=operation.pk).values().get()
    transfer = fresh(operation).transfer
    return row, transfer.control_number, transfer.state, transfer.nuliquid, transfer.file.name


def settle(rail):
    rail.run(minutes=10)
    rail.run(PAYDAY)
    rail.run("2027-03-03 10:00")
    assert not DeadLetter.objects.exists()


@both_transports
def test_a_forgotten_operation_comes_back_as_it_was(rail, submit, backup, recover):
    saved = backup()
    operation = submit(
        merchant={"document": "52998224725", "name": 'Zé "da" Silva, \\N'}, sale_date="2027-02-01"
    )
    rail.run()
    before, content = columns(operation), bytes(outbound()[0].content)
    saved.restore()
    recover()
    assert (columns(operation), bytes(outbound()[0].content)) == (before, content)
    settle(rail)
    assert (states(operation), rail.times_paid(operation)) == (("close", "SETTLED"), 1)
    facts = [
        fact for fact in published("operations.cycle-de-vie") if fact["operationRef"] == str(operation.pk)
    ]
    assert [fact["sequenceEntite"] for fact in facts] == [1, 2, 3, 4, 5]


@both_transports
def test_a_file_that_the_backup_knew_as_unsent_is_never_voided(rail, submit, backup, recover):
    operation = submit()
    ticks.run("rail.dispatch")
    saved = backup()
    rail.send()
    rail.simulator.tick()
    saved.restore()
    # Past its window, a file that never left would be voided, and its records sealed again.
    rail.run("2027-03-01 18:00")
    assert [file.state for file in outbound()] == ["sealed"]
    recover()
    settle(rail)
    assert (len(outbound()), states(operation), rail.times_paid(operation)) == (1, ("close", "SETTLED"), 1)


def test_a_download_counts_as_an_offer(rail, submit, backup, recover, settings, by):
    settings.SLC_TRANSPORT = "manual"
    submit()
    ticks.run("rail.dispatch")
    saved = backup()
    manual.download(outbound()[0].pk, **by)
    saved.restore()
    assert not guard.is_level()
    recover()
    rail.run("2027-03-01 18:00")
    assert [file.state for file in outbound()] == ["sending"]


def test_a_refusal_is_not_definite_beside_a_forgotten_offer(rail, submit, backup, recover, clock):
    operation = submit()
    rail.simulator.add_scenario("refuse_transmission")
    rail.send()
    rail.simulator.tick()
    saved = backup()
    # The refusal is stored, and is read only after a second offer has left. Núclea takes that one.
    ticks.run("rail.collect")
    File.objects.filter(direction="outbound").update(retransmit=True, due_at=clock.now)
    ticks.run("rail.transmit")
    ticks.run("rail.inbound")
    ticks.run("archive.watch")
    saved.restore()
    recover()
    assert (states(operation), Offer.objects.count()) == (("validee", "SENDING"), 2)
    settle(rail)
    assert (len(outbound()), rail.times_paid(operation)) == (1, 1)


@both_transports
def test_a_definite_refusal_and_the_next_file_are_replayed(rail, submit, backup, recover):
    saved = backup()
    operation = submit()
    rail.simulator.add_scenario("refuse_transmission")
    rail.run()
    rail.run(minutes=5)
    saved.restore()
    recover()
    assert [file.state for file in outbound()] == ["refused", "answered"]
    settle(rail)
    assert rail.times_paid(operation) == 1


def test_a_file_that_two_people_voided_is_not_offered_again(rail, submit, backup, recover, actor, clock):
    operation = submit()
    rail.simulator.add_scenario("lose_file")
    rail.run()
    saved = backup()
    word = {"outcome": "not_received", "evidence": "A call to Núclea.", "now": clock.now}
    attestation = attestations.propose(outbound()[0].pk, **word, actor=actor("operator"))
    attestations.approve(attestation, actor=actor("approver"), now=clock.now)
    rail.run()
    saved.restore()
    recover()
    rail.run(minutes=45)
    settle(rail)
    assert ([file.state for file in outbound()], rail.times_paid(operation)) == (["void", "answered"], 1)


def test_an_offer_that_never_left_is_known_as_such(rail, submit, backup, recover, settings):
    saved = backup()
    operation = submit()
    exchange, settings.SLC_EXCHANGE_DIR = settings.SLC_EXCHANGE_DIR, ""
    rail.send()
    saved.restore()
    recover()
    assert [(file.state, file.offers.get().outcome) for file in outbound()] == [("sealed", "unsent")]
    settings.SLC_EXCHANGE_DIR = exchange
    settle(rail)
    assert rail.times_paid(operation) == 1


def test_what_the_backup_held_back_catches_up(rail, submit, backup, recover, settings, actor, by):
    settings.SLC_TRANSMISSION_BUDGET = 1
    parked = submit()
    rail.simulator.add_scenario("refuse_transmission")
    rail.run()
    suspended, held, unfilled = submit(), submit(hold=True), submit(account=None)
    large = submit(amount="2000000.00")
    hold = {"origin": "CONFORMITE", "reason": "OTHER", **by}
    holds.suspend([suspended.pk], **hold)
    saved = backup()
    parking.unpark([parked.pk], reason="Mended.", **by)
    holds.resume([suspended.pk], **hold)
    preparation.validate([held.pk, large.pk], actor=actor("approver"), now=by["now"])
    preparation.fill(unfilled.pk, read_account(OTHER_ACCOUNT), **by)
    rail.run()
    everything = [parked, suspended, held, unfilled, large]
    before = [columns(operation) for operation in everything]
    saved.restore()
    assert recover().findings == [f"{suspended.reference} was suspended, but had left. It is resumed."]
    assert [columns(operation) for operation in everything] == before
    settle(rail)
    assert [rail.times_paid(operation) for operation in everything] == [1] * 5


def test_a_withdrawal_after_the_restore_of_what_had_left_is_reported(rail, submit, backup, recover, by):
    operation = submit()
    saved = backup()
    rail.send()
    saved.restore()
    corrections.withdraw([operation.pk], reason="OTHER", **by)
    [finding] = recover().findings
    assert finding.startswith(f"{operation.reference} has ended here, but left in ASLC027")
    assert (fresh(operation).transfer.contradicted, alerts("archive.conflict")[0]["operations"]) == (True, 1)


def test_a_twin_that_was_posted_while_the_archive_was_off_is_withdrawn(
    rail, submit, backup, recover, settings
):
    saved = backup()
    submit(reference="twice")
    rail.send()
    saved.restore()
    folder, settings.SLC_ARCHIVE_DIR = settings.SLC_ARCHIVE_DIR, ""
    twin = submit(reference="twice")
    settings.SLC_ARCHIVE_DIR = folder
    assert "twice is withdrawn" in recover().findings[0]
    rail.run()
    rail.run(PAYDAY)
    assert (states(twin), rail.paid().total()) == (("close", "WITHDRAWN"), 1)


def test_a_reissue_comes_back_in_its_case(rail, submit, backup, recover, by):
    saved = backup()
    submit()
    rail.simulator.add_scenario("refuse_record")
    rail.run()
    case = Case.objects.get()
    reissue = plans.reissue(case.pk, **by)
    rail.run()
    saved.restore()
    recover()
    assert Case.objects.get().linked.get().pk == reissue
    with pytest.raises(Conflict, match="already has operation"):
        plans.reissue(case.pk, **by)
    settle(rail)
    assert (Case.objects.get().state, rail.paid().total()) == ("done", 1)


def test_a_reissue_that_another_replaced_is_withdrawn_again(rail, submit, backup, recover, by):
    submit()
    rail.simulator.add_scenario("refuse_record")
    rail.run()
    case = Case.objects.get()
    first = plans.reissue(case.pk, **by)
    saved = backup()
    corrections.withdraw([first], reason="WRONG_DATE", **by)
    plans.reissue(case.pk, **by)
    rail.run()
    saved.restore()
    assert "-1 is withdrawn" in recover().findings[0]
    settle(rail)
    assert rail.paid().total() == 1


def test_notices_keep_their_ids_and_are_credited_and_answered_once(rail, backup, recover, clock):
    def leg():
        taken = Answer.objects.filter(state="accepted").values_list("notice", "occurrence", "control_number")
        return set(Operation.objects.values_list("pk", "state", "transfer__state")), set(taken)

    clock.set("2027-03-01 09:00")
    saved = backup()
    rail.simulator.add_scenario("domicile_notice", 3)
    rail.simulator.add_scenario("domicile_final")
    rail.run()
    rail.run("2027-03-02 09:00")
    parked = Operation.objects.get(transfer__state="PARKED")
    parking.unpark([parked.pk], reason="To decline it.", actor=SYSTEM, now=clock.now)
    answers.decline(parked.pk, code="06", actor=SYSTEM, now=clock.now)
    rail.run()
    before, ledger = leg(), rail.simulator.ledger()
    assert (len(ledger["credits"]), {state for _pk, state, _rail in before[0]}) == (2, {"close"})
    saved.restore()
    recover()
    rail.run(minutes=10)
    assert leg() == before
    assert [rail.simulator.ledger()[key] for key in ("credits", "batches")] == [
        ledger["credits"],
        ledger["batches"],
    ]
    assert not DeadLetter.objects.exists()


def test_a_notice_that_the_bank_may_have_credited_cannot_be_declined(rail, backup, recover, by):
    rail.simulator.add_scenario("domicile_notice", product="DEBIT")
    rail.simulator.tick()
    rail.receive()
    saved = backup()
    ticks.run("rail.forward")
    saved.restore()
    recover()
    with pytest.raises(Conflict):
        answers.decline(Operation.objects.get().pk, code="06", **by)
    rail.run()
    assert (states(Operation.objects.get())[1], len(rail.simulator.ledger()["credits"])) == ("SETTLED", 1)


def test_forgotten_certificates_come_back(rail, submit, backup, recover, rotate, institution, clock):
    saved = backup()
    for _rotation in range(2):
        clock.advance(minutes=1)
        latest = rotate()
    rail.simulator.register_certificate(latest.x509, current=True, ispb=institution.ispb)
    operation = submit()
    rail.run()
    before = list(
        Certificate.objects.order_by("activated_at").values_list("serial", "state", "key_reference")
    )
    saved.restore()
    recover()
    after = Certificate.objects.order_by("activated_at").values_list("serial", "state", "key_reference")
    assert list(after) == before
    assert active_certificate(now=clock.now) == outbound()[0].certificate
    assert states(operation) == ("validee", "ACCEPTED")


def test_a_forgotten_collective_is_posted_again_and_pays_nothing_more(rail, api, staff, backup, recover):
    saved, rows = backup(), [payment(1), payment(2)]
    post_batch(api, rows)
    rail.run()
    saved.restore()
    recover()
    page = f"/admin/operations/operation/{Operation.objects.first().pk}/change/"
    assert staff("operator").get(page).status_code == 200
    assert counts(finished(api, post_batch(api, rows))) == ("done", 2, 2, 0)
    rail.run(PAYDAY)
    assert rail.paid().total() == 2
