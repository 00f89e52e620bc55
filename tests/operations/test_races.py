"""Two connections at one operation. Each control takes away one lock, and shows the harm."""

from collections import Counter
from functools import partial

import pytest
from django.db import IntegrityError

from operations import corrections, holds, lifecycle, plans, preparation
from operations.models import Case, Hold, MerchantBlock, Operation
from slc.kernel.access.actors import SYSTEM
from slc.kernel.errors import Conflict
from tests.concurrency import interleave, together
from tests.fixtures.kernel import published
from tests.fixtures.rail import MERCHANT, order, states

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def by(clock):
    """`by(service, ...)` is that call, ready for a connection to make."""
    return lambda service, *arguments, **options: partial(
        service, *arguments, **options, actor=SYSTEM, now=clock.now
    )


def test_twenty_simultaneous_posts_of_one_reference_make_one_operation(institution, api_as):
    request, clients = order(), [api_as() for _ in range(20)]

    answers = together(*(partial(client.post, "/api/v1/operations/", request) for client in clients))

    assert Counter(answer.status_code for answer in answers) == {201: 1, 200: 19}
    assert {answer.json()["id"] for answer in answers} == {str(Operation.objects.get().pk)}
    assert [fact["sequenceEntite"] for fact in published("operations.cycle-de-vie")] == [1, 2, 3, 4]


def test_a_cancellation_that_meets_a_validation_is_told_that_it_is_too_late(submit, by, lock_of):
    locking, operation = lock_of(lifecycle.locked), submit(hold=True)

    _, late = interleave(
        by(preparation.validate, [operation.pk]), by(preparation.cancel, [operation.pk], reason="OTHER")
    )

    assert isinstance(late, Conflict if locking else IntegrityError)
    assert states(operation) == ("validee", "QUEUED")


def test_two_offsets_never_take_back_more_than_was_paid(rail, submit, by, lock_of):
    locking, operation = lock_of(lifecycle.locked), submit(category="ANTICIPATION", amount="100.00")
    rail.run()
    offset = by(corrections.correct, operation.pk, nature="COMPENSATION", reason="OTHER", amount=6000)

    interleave(offset, offset)

    assert sum(case.amount for case in Case.objects.all()) == (6000 if locking else 12000)


def test_one_offset_sent_twice_at_once_takes_back_once(rail, submit, by):
    operation = submit(category="ANTICIPATION", amount="100.00")
    rail.run()
    asked = {"nature": "COMPENSATION", "reason": "OTHER", "amount": 1000, "reference": "cb-1"}
    offset = by(corrections.correct, operation.pk, **asked)

    assert list(interleave(offset, offset)) == [Case.objects.get()] * 2
    assert Operation.objects.filter(category="ADJUSTMENT").count() == 1


def test_a_case_is_not_waived_as_it_is_reissued(rail, submit, by, lock_of):
    locking = lock_of(lifecycle.locked)
    rail.simulator.add_scenario("refuse_record")
    submit()
    rail.run()
    case = Case.objects.get()

    interleave(by(plans.reissue, case.pk), by(plans.waive, case.pk, reason="OTHER"))

    assert (case.linked.count(), Case.objects.get().state) == (1, "open" if locking else "waived")


def test_a_block_that_is_being_lifted_suspends_nothing_more(submit, by, clock, lock_of):
    locking, operation = lock_of(holds.enforce_blocks), submit()
    # As when the operation came in while the block was being placed.
    block = MerchantBlock.objects.create(document=MERCHANT["document"], reason="OTHER", placed_at=clock.now)

    interleave(by(holds.unblock, block, reason="CLEARED"), partial(holds.enforce_blocks, now=clock.now))

    assert (states(operation)[0], Hold.objects.count()) == (("validee", 0) if locking else ("suspendue", 1))
