"""Taking what is due from the queue, while its window is open, into signed files."""

import logging
from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from custody.errors import CustodyUnavailable
from operations.choices import TO_NUCLEA, Category, State
from operations.holds import BLOCKED
from operations.models import Operation
from operations.rail import alerts, answers, moves, outages, packing, planning, selectors, sifting
from operations.rail.models import Institution, RailState, Transfer
from operations.rail.schedule import Schedule, Span
from operations.rail.sealing import OUTAGES, Sealer
from slc.kernel.alerts.services import clear, keep, open_alerts, raise_alert
from slc.nuclea.values import Account, Merchant, Payment

logger = logging.getLogger(__name__)

# Each REST request is signed on its own, so fewer payments go in one transaction.
REST_BATCH = 2000

_FIELDS = (
    *("pk", "transfer__control_number", "scheme", "amount"),
    *("merchant_document", "merchant_name", "merchant_code"),
    *("account_ispb", "account_branch", "account_number", "account_type"),
)


def sendable(category: str, *, now: datetime, **filters: Any) -> QuerySet[Operation]:
    """Return the operations that may leave, to be claimed: both rows are locked, and checked again then."""
    due = Operation.objects.filter(
        ~BLOCKED,
        state=State.VALIDEE,
        transfer__state=RailState.QUEUED,
        transfer__category=category,
        transfer__due_at__lte=now,
        transfer__contradicted=False,
        **filters,
    )
    ordered = due.order_by("transfer__payment_date", "transfer__operation_id")
    return ordered.select_for_update(skip_locked=True, no_key=True)


def dispatch(*, now: datetime) -> int:
    """Seal one file for each product that has something due, and return how many records were taken up."""
    institution, schedule = Institution.current(), Schedule(now=now)
    done = planning.replan_missed(terms=schedule, now=now)
    keep(alerts.INCOMPLETE, {} if institution.is_complete else {"": {}}, now=now)
    if not institution.is_complete:
        return done
    try:
        outages.probe_custody(institution, now=now)
        for category in TO_NUCLEA:
            if span := schedule.open(category):
                done += _seal_next(category.value, span, Sealer(institution, now=now))
        if schedule.open(Category.DOMICILE):
            done += answers.seal_next(Sealer(institution, now=now))
    except CustodyUnavailable as error:
        outages.custody_failed(error, now=now)
    _clear_ended_alerts(now)
    return done


def _seal_next(category: str, span: Span, sealer: Sealer) -> int:
    now, by_rest = sealer.now, sealer.institution.orders_by_rest
    limit = min(settings.SLC_RECORDS_PER_FILE, REST_BATCH) if by_rest else settings.SLC_RECORDS_PER_FILE
    with transaction.atomic():
        claim = sendable(category, now=now, transfer__payment_date__lte=span.settlement_date)
        payments = {
            pk: Payment(
                number, Merchant(*rest_of[:3]), Account(*rest_of[3:]), scheme, span.settlement_date, amount
            )
            for pk, number, scheme, amount, *rest_of in claim.values_list(*_FIELDS)[:limit]
        }
        if payments:
            _seal_what_can_be(category, payments, sealer)
    return len(payments)


def _seal_what_can_be(category: str, payments: dict[UUID, Payment], sealer: Sealer) -> None:
    """Those at fault wait with their error, so that all the others still make the cutoff."""
    error = _try_sealing(category, payments, sealer)
    if error is None:
        return
    raise_alert(alerts.NOT_SEALED, category, now=sealer.now, category=category, error=type(error).__name__)
    rehearse = partial(packing.rehearse, category, sealer=sealer)
    waiting = sifting.faults(payments, rehearse) if isinstance(error, sifting.OWN_FAULTS) else {}
    faulty = {pk for ids in waiting.values() for pk in ids}
    others = {pk: payment for pk, payment in payments.items() if pk not in faulty}
    # At once: by the next round the faulty ones may be due again.
    if faulty and others:
        error = _try_sealing(category, others, sealer)
    if error:
        waiting.setdefault(sifting.cause_of(error), []).extend(others)
    # Finding many takes long, and the other products wait meanwhile.
    delay = moves.LONGEST_RETRY if len(faulty) > sifting.GROUP else moves.FIRST_RETRY
    for cause, ids in waiting.items():
        moves.among(ids).update(error=cause, due_at=sealer.now + delay)


def _try_sealing(category: str, payments: dict[UUID, Payment], sealer: Sealer) -> Exception | None:
    try:
        with transaction.atomic():
            packing.seal(category, payments, sealer)
    except OUTAGES:
        raise
    except Exception as error:
        logger.exception("A %s file could not be built.", category)
        return error
    return None


def _clear_ended_alerts(now: datetime) -> None:
    for category in open_alerts().filter(type=alerts.NOT_SEALED.code).values_list("cause", flat=True):
        if not Transfer.objects.filter(selectors.NOT_SEALED, category=category).exists():
            clear(alerts.NOT_SEALED, category, now=now)
