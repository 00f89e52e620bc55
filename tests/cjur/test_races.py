"""Real connections at once. Each lock's test has a control that shows the fault without it."""

from datetime import timedelta
from functools import partial

import pytest
from django.db import transaction

from cjur import configuring, processing, retention, reviews, treatment
from cjur.models import Configuration, Delivery, Effect, Processing
from cjur.policy import Policy
from cjur.rereading import Rereading
from slc.kernel import db
from slc.kernel.access.actors import SYSTEM
from slc.kernel.audit.models import Entry
from slc.kernel.errors import Conflict
from tests.cjur.court import GAZETTE, OTHER_CNJ, STAGES
from tests.concurrency import interleave, meanwhile, together, without_row_locks
from tests.fixtures.kernel import alerts

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(params=[True, False], ids=["locked", "control"])
def locking(request, monkeypatch):
    if not request.param:
        without_row_locks(monkeypatch)
        monkeypatch.setattr(db, "lock", lambda name: None)
    return request.param


def test_twenty_simultaneous_deliveries_give_one_processing_and_one_effect_per_stage(court, hub):
    event = court.event()

    def deliver(attempt):
        status = court.post(event, tentativa=str(attempt)).status_code
        court.work()
        return status

    statuses = together(*(partial(deliver, attempt) for attempt in range(20)))
    court.work()
    assert 202 in statuses and set(statuses) <= {200, 202}
    assert Processing.objects.get().deliveries.count() == Delivery.objects.count() == 20
    assert (
        [effect["etapa"] for effect in hub.effects()]
        == [effect.stage for effect in Effect.objects.all()]
        == STAGES
    )
    assert len(alerts("cjur.sentence")) == 1


def test_two_workers_do_not_claim_one_processing(court, clock, locking):
    court.take()
    claim = partial(processing.claim, now=clock.now)
    assert (interleave(claim, claim)[1] is None) is locking


def test_two_people_retry_one_failure_once(court, clock, locking):
    court.take()
    processing.claim(now=clock.now)
    Processing.objects.update(state="falho")
    retry = partial(processing.retry, Processing.objects.all(), actor=SYSTEM, now=clock.now)
    assert isinstance(interleave(retry, retry)[1], Conflict) is locking


def test_two_people_who_overrule_alike_send_one_revision(court, clock, locking):
    row = court.treat(cnj=None)
    decide = partial(reviews.decide, row.pk, "ACORDO", note="", actor=SYSTEM, now=clock.now)
    interleave(decide, decide)
    assert Entry.objects.filter(action="processing.confirmed").exists() is locking
    assert row.effects.count() == 8


def test_a_sentence_and_its_publication_treated_together_notify_once(court, clock, locking):
    def treat(row):
        policy = Policy.in_force()
        treatment.treat(row, policy.classify(row), policy, now=clock.now)

    rows = [court.take(), court.take(GAZETTE, code=219)]
    atomically = transaction.atomic(treat)
    interleave(*(partial(atomically, row) for row in rows))
    assert Effect.objects.filter(stage="aviso").count() == (1 if locking else 2)


def test_a_sentence_that_comes_as_its_publication_is_withdrawn_is_notified(court, clock, locking):
    publication, docket = court.treat(GAZETTE, code=219), court.take()
    arrive = partial(processing.run_due, now=clock.now)
    withdraw = partial(reviews.decide, publication.pk, "NAO_SENTENCA", note="", actor=SYSTEM, now=clock.now)
    interleave(arrive, withdraw)
    assert docket.effects.filter(stage="aviso", status="emitido").exists() is locking


def test_two_people_who_overrule_a_sentence_and_its_publication_do_not_deadlock(court, clock, monkeypatch):
    def withdraw(row):
        return partial(reviews.decide, row.pk, "NAO_SENTENCA", note="", actor=SYSTEM, now=clock.now)

    publication, docket = court.treat(GAZETTE, code=219), court.take()
    # The sentence comes just before the first person has the process, and the second acts just after.
    both = partial(
        meanwhile, monkeypatch, reviews, "clear", first=withdraw(publication), second=withdraw(docket)
    )
    arrive = partial(processing.run_due, now=clock.now)
    assert meanwhile(monkeypatch, treatment, "lock_process", first=both, second=arrive) == ((None, None), 1)
    assert docket.effects.filter(stage="aviso").last().status == "cancelado"


def test_a_movement_that_staff_overrule_as_it_is_read_again_is_not_listed(court, clock, locking):
    row = court.miss()
    decide = partial(reviews.decide, row.pk, "PROCEDENTE", note="", actor=SYSTEM, now=clock.now)
    missed = Rereading(Processing.objects.all()).send_to_review(actor=SYSTEM, now=clock.now)
    assert (interleave(decide, partial(list, missed))[1] == []) is locking


def test_retention_does_not_wait_for_a_process_that_staff_are_deciding(court, clock):
    rows = [court.treat(), court.treat("Conclusos"), court.treat(cnj=OTHER_CNJ)]
    decide = partial(reviews.decide, rows[0].pk, "ACORDO", note="", actor=SYSTEM, now=clock.now)
    erase = partial(retention.erase_bodies, now=clock.now + timedelta(days=91))
    assert interleave(decide, erase) == (None, 1) and erase() == 2


def test_two_drafts_at_once_get_their_own_versions(clock, locking):
    draft = partial(configuring.draft, "retencao", {"dias": 30}, actor=SYSTEM, now=clock.now)
    assert isinstance(interleave(draft, draft)[1], Configuration) is locking


def test_of_two_people_who_overrule_from_one_page_the_second_is_asked_again(court, clock, locking):
    row = court.treat(cnj=None)
    decide = partial(reviews.decide, row.pk, note="", seen="PROCEDENTE", actor=SYSTEM, now=clock.now)
    second = interleave(partial(decide, "ACORDO"), partial(decide, "OUTRA"))[1]
    assert isinstance(second, Conflict) is locking
    assert not locking or Processing.objects.get().result["tipo"] == "ACORDO"


def test_of_two_people_who_publish_from_one_page_the_second_is_asked_again(clock, locking):
    acting = {"actor": SYSTEM, "now": clock.now}
    drafts = [configuring.draft("retencao", {"dias": days}, **acting) for days in (30, 60)]
    second = interleave(*(partial(configuring.publish, draft, seen="1", **acting) for draft in drafts))[1]
    assert isinstance(second, Conflict) is locking
    assert configuring.in_force("retencao") == drafts[0]
