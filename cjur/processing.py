"""Runs processings under a lease: classify, commit, send the effects, and retry what fails."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from cjur import alerts, envelope, hub, treatment
from cjur.models import Processing, Reason, State
from cjur.policy import Policy
from slc.kernel import ticks
from slc.kernel.access.actors import SYSTEM, Actor
from slc.kernel.alerts.services import raise_alert
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict

logger = logging.getLogger(__name__)

STEP = "cjur.process"
BATCH_SIZE = 20
LEASE = timedelta(minutes=5)
FIRST_WAIT = timedelta(seconds=30)
LONGEST_WAIT = timedelta(hours=1)


class LeaseLost(Exception):
    """Another worker, or a person, has taken the processing over."""


def run_due(*, now: datetime) -> int:
    """Make one attempt at each of a few due processings, and return how many."""
    for done in range(BATCH_SIZE):
        processing = claim(now=now)
        if processing is None:
            return done
        # A failure may have waited for a timeout, which leaves `now` too old for the next lease.
        if not attempt(processing, now=now):
            return done + 1
    return BATCH_SIZE


@transaction.atomic
def claim(*, now: datetime) -> Processing | None:
    """Lease one due processing. Those not yet classified go first, so a silent Hub delays no alert."""
    due = Processing.objects.filter(due_at__lte=now).order_by(F("treated_at").asc(nulls_first=True), "pk")
    processing = due.select_for_update(skip_locked=True).first()
    if processing is not None:
        if processing.state == State.RUNNING:
            processing.reason = Reason.WORKER_LOST
        processing.claim(until=now + LEASE)
        save(processing)
    return processing


def attempt(processing: Processing, *, now: datetime) -> bool:
    """Take a leased processing as far as it goes, and tell whether it concluded."""
    try:
        try:
            _advance(processing, now=now)
        except LeaseLost:
            raise
        except hub.HubFailure as failure:
            _fail(processing, failure.reason, now=now, wait=failure.wait, final=failure.final)
        except Exception as error:
            # An exception's message may quote the movement, so only its type and its place are logged.
            place = "".join(traceback.format_tb(error.__traceback__))
            logger.error("Processing %s raised %s:\n%s", processing.pk, type(error).__name__, place)
            _fail(processing, Reason.INTERNAL, now=now)
        else:
            return True
    except LeaseLost:
        logger.info("Processing %s was taken over.", processing.pk)
    return False


def retry(processings: QuerySet[Processing], *, actor: Actor, now: datetime) -> int:
    """Do as `requeue_failed`, for a person, who is told if none had failed."""
    if count := requeue_failed(processings, actor=actor, now=now):
        return count
    raise Conflict(_("Only a failed processing can be retried."))


@transaction.atomic
def requeue_failed(processings: QuerySet[Processing], *, actor: Actor, now: datetime) -> int:
    """Give the failed ones among these a new set of attempts, starting now, and return how many."""
    failed = Processing.objects.filter(pk__in=processings.values("pk"), state=State.FAILED)
    rows = list(failed.defer("body").order_by("pk").select_for_update())
    for processing in rows:
        processing.requeue(now=now)
        save(processing)
        trail.record("processing.retried", processing, actor=actor, now=now)
    ticks.wake(STEP)
    return len(rows)


def lock(pk: int) -> Processing:
    return Processing.objects.defer("body").select_for_update().get(pk=pk)


def lock_with_its_process(pk: int) -> Processing:
    """Lock a processing for work that may change its process's other movements too."""
    unlocked = Processing.objects.only("cnj").get(pk=pk)
    treatment.lock_process(unlocked)
    if unlocked.cnj:
        # In the order of a bulk retry, which does not lock the process.
        list(Processing.objects.filter(cnj=unlocked.cnj).order_by("pk").select_for_update().values("pk"))
    return lock(pk)


def save(processing: Processing) -> None:
    """Write all that an attempt may change. The body is left alone, as retention may have erased it."""
    processing.save(update_fields=["state", "reason", "result", "treated_at", "attempts", "due_at", "lease"])


@contextmanager
def _still_leased(claimed: Processing) -> Iterator[Processing]:
    with transaction.atomic():
        treatment.lock_process(claimed)
        processing = lock(claimed.pk)
        if processing.lease != claimed.lease:
            raise LeaseLost
        yield processing
        save(processing)


def _advance(claimed: Processing, *, now: datetime) -> None:
    if claimed.attempts > settings.SLC_CJUR_MAX_ATTEMPTS:
        # Only a lease that keeps expiring gets here: the event may be what kills its workers.
        _fail(claimed, Reason.WORKER_LOST, now=now)
        return
    if claimed.type != envelope.MOVEMENT_CAPTURED:
        with _still_leased(claimed) as processing:
            processing.result, processing.treated_at = {"ignorado": True}, now
            processing.conclude(reason=Reason.UNKNOWN_TYPE)
        return
    if claimed.treated_at is None:
        policy = Policy.in_force()
        found = policy.classify(claimed)
        with _still_leased(claimed) as processing:
            treatment.treat(processing, found, policy, now=now)
    _send_effects(claimed, now=now)
    with _still_leased(claimed) as processing:
        processing.conclude()


def _send_effects(processing: Processing, *, now: datetime) -> None:
    """Send in order, with no lock held. Each effect was committed first, so a repeat has the same bytes."""
    waiting = list(processing.effects.filter(simulated=False, delivered_at=None))
    if waiting:
        with hub.connect() as client:
            for effect in waiting:
                hub.send(client, effect)
                processing.effects.filter(pk=effect.pk).update(delivered_at=now)


def _fail(
    claimed: Processing, reason: Reason, *, now: datetime, wait: timedelta = timedelta(0), final: bool = False
) -> None:
    with _still_leased(claimed) as processing:
        exhausted = final or processing.attempts >= settings.SLC_CJUR_MAX_ATTEMPTS
        back_off = FIRST_WAIT * 2 ** min(processing.attempts - 1, 10)
        retry_at = None if exhausted else now + min(max(back_off, wait), LONGEST_WAIT)
        processing.fail(reason=reason, retry_at=retry_at)
        trail.record("processing.failed", processing, actor=SYSTEM, now=now, reason=reason)
        if exhausted:
            raise_alert(
                alerts.EXHAUSTED,
                processing.pk,
                now=now,
                processing=processing.pk,
                event=processing.event_id,
                reason=reason,
            )
