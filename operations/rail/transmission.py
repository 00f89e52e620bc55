"""Offering stored files to Núclea. An offer is committed first; a resend reads the same bytes."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from operations.rail import arrivals, inbound, moves, outcomes
from operations.rail.archive import journal
from operations.rail.models import File, Institution, Offer, TransportName
from operations.rail.schedule import Schedule
from operations.rail.sealing import carrier_of_envelopes
from operations.rail.transports import TRANSPORTS
from operations.rail.transports.base import NeverLeft, Reply, TransportError
from operations.rail.transports.directory import Directory
from slc.kernel import clock
from slc.kernel.access.actors import SYSTEM, Actor
from slc.kernel.audit import trail
from slc.kernel.errors import Unavailable

BATCH = 50
# A silent file is offered again this many times in all. After that only a return, or two people, settle it.
MOST_DELIVERIES = 3
NOT_COLLECTED = "The file has not been collected from the outbound folder."


def silence() -> timedelta:
    return timedelta(minutes=settings.SLC_SILENCE_MINUTES)


def transmit_due(*, now: datetime) -> int:
    """Look at some outbound files that are due, offer those that should be, and return how many it saw."""
    due = File.objects.filter(direction=File.Direction.OUTBOUND, due_at__lte=now)
    # What may wait for a time-out comes last: REST, and among those the requests that have left before.
    ranked = due.alias(by_rest=Q(transport=TransportName.REST), offered=~Q(state=File.State.SEALED))
    ids = list(ranked.order_by("by_rest", "offered", "due_at", "pk").values_list("pk", flat=True)[:BATCH])
    if not ids:
        return 0
    # While the archive fails, this raises, and no offer is made in vain.
    journal.flush(now=now)
    institution, schedule, seen = Institution.current(), Schedule(now=now), 0
    for pk in ids:
        with transaction.atomic():
            file = due.filter(pk=pk).select_for_update(skip_locked=True, no_key=True).first()
            offer = file and _prepare(file, institution, schedule)
        seen += file is not None
        if not offer or offer.transport == TransportName.MANUAL:
            continue
        if not _send(offer, now) and offer.transport == TransportName.REST:
            # The next round reads the clock and the transport again, before another outcome is made unknown.
            break
    journal.flush(now=now)
    return seen


def begin_offer(file: File, transport: str, *, actor: Actor, now: datetime) -> Offer:
    """Record that a locked file may reach Núclea from now on."""
    offer = Offer.objects.create(
        file=file, number=file.offers.count() + 1, transport=transport, offered_at=now
    )
    # A worker that dies before it records the outcome leaves the file due again after the longest wait.
    by_hand = transport == TransportName.MANUAL
    file.update(due_at=None if by_hand else now + moves.LONGEST_RETRY, retransmit=False)
    if file.state == File.State.SEALED:
        file.update(state=File.State.SENDING)
    # From here, not from the send: the window may close before a dead worker's file can be offered again.
    if file.state == File.State.SENDING and file.category and file.expected_at is None:
        file.update(expected_at=now + silence())
    trail.record("file.offered", file, actor=actor, now=now, offer=offer.number, transport=transport)
    journal.record(journal.Kind.OFFERED, file, now=now, number=offer.number, transport=transport)
    return offer


def archive_offer(offer: Offer, *, now: datetime) -> None:
    """Archive a committed offer before its bytes leave, or take it back and raise `Unavailable`."""
    try:
        journal.flush(now=now)
    except Unavailable:
        record_failure(offer, NeverLeft(), now)
        raise
    # This raises if a restore has just undone the offer, which then had nothing left to flush.
    offer.refresh_from_db(fields=["outcome"])


@transaction.atomic
def record_delivery(offer: Offer, *, now: datetime) -> None:
    file = outcomes.locked(offer.file_id)
    Offer.objects.filter(pk=offer.pk, outcome=Offer.Outcome.UNKNOWN).update(outcome=Offer.Outcome.DELIVERED)
    file.update(error="")
    if not file.category:
        # No receipt comes for a message; its sender follows the answer.
        file.update(state=File.State.SENT, due_at=None)


def _prepare(file: File, institution: Institution, schedule: Schedule) -> Offer | None:
    """Decide what a locked, due file needs. Whatever that is, the file is no longer due afterwards."""
    now, by_rest = schedule.now, file.transport == TransportName.REST
    carrier = TransportName.REST if by_rest else carrier_of_envelopes(institution)
    if file.state == File.State.SEALED and (_is_stale(file, institution, schedule) or may_repeat(file)):
        outcomes.void(file, actor=SYSTEM, now=now)
    elif file.state == File.State.SENDING and may_repeat(file):
        _stop(file, now)
    elif not by_rest and TRANSPORTS[TransportName.DIRECTORY].holds(file):
        _wait_for_collection(file, now)
    elif (wanted_at := _next_offer(file, now)) is None or wanted_at > now:
        file.update(due_at=wanted_at, error="")
    elif file.category and not schedule.open(file.category):
        file.update(due_at=now + moves.LONGEST_RETRY)
    else:
        return begin_offer(file, carrier, actor=SYSTEM, now=now)
    return None


def _is_stale(file: File, institution: Institution, schedule: Schedule) -> bool:
    """Tell whether a file that never left has been overtaken by the clock or by a switch of transport."""
    if not file.category:
        return False
    switched = (file.transport == TransportName.REST) != institution.orders_by_rest
    is_order = file.settlement_date is not None
    return (
        not schedule.open(file.category)
        or clock.day_of(file.created_at) != schedule.today
        or (switched and is_order)
    )


def may_repeat(file: File) -> bool:
    """Tell whether Núclea may have one of an order's records from another file, and so would pay it again."""
    is_order = file.settlement_date is not None
    return is_order and file.transfers.filter(contradicted=False).count() < file.records


def _stop(file: File, now: datetime) -> None:
    """Offer it no more, and take it back from the agent. Its outcome stays unknown: it may have been read."""
    try:
        recalled = outcomes.went_by_directory(file) and Directory().recall(file)
    except OSError as error:
        file.update(due_at=now + moves.LONGEST_RETRY, retransmit=False, error=str(error))
        return
    file.update(due_at=None, retransmit=False, error="")
    if recalled:
        # Its other payments wait for two people, who are told at once.
        file.update(expected_at=now)
        trail.record("file.recalled", file, actor=SYSTEM, now=now)


def _wait_for_collection(file: File, now: datetime) -> None:
    last = file.offers.latest("number").offered_at if file.offers.exists() else now
    overdue = now - last >= moves.LONGEST_RETRY
    file.update(due_at=now + moves.LONGEST_RETRY, retransmit=False, error=NOT_COLLECTED if overdue else "")
    if file.expected_at:
        # Núclea's silence counts from when it has the file.
        file.update(expected_at=now + silence())


def _next_offer(file: File, now: datetime) -> datetime | None:
    """Return when the file should be offered again, or None if offering it can teach nothing more."""
    if file.retransmit or file.state == File.State.SEALED:
        return now
    offers = list(file.offers.order_by("number"))
    if file.state != File.State.SENDING or outcomes.refused_as_repeat(offers):
        return None
    if offers[-1].outcome in (Offer.Outcome.UNKNOWN, Offer.Outcome.UNSENT):
        return now
    delivered = [
        offer for offer in offers if offer.outcome in (Offer.Outcome.DELIVERED, Offer.Outcome.REFUSED)
    ]
    if len(delivered) >= MOST_DELIVERIES:
        return None
    return max(offers[-1].offered_at + silence(), file.expected_at or now)


def _send(offer: Offer, now: datetime) -> bool:
    archive_offer(offer, now=now)
    try:
        reply = TRANSPORTS[offer.transport].send(offer.file)
    except TransportError as error:
        record_failure(offer, error, now)
        return False
    stored = reply and _store_reply(offer, reply, now)
    record_delivery(offer, now=now)
    if stored:
        inbound.process(stored.pk, now=now)
    return True


def _store_reply(offer: Offer, reply: Reply, now: datetime) -> File | None:
    name = f"{offer.file.name}_{offer.number}_{reply.status}"
    return arrivals.store_reply(
        name, f"HTTP{reply.status}", reply, now=now, answers=offer.file, offer_number=offer.number
    )


@transaction.atomic
def record_failure(offer: Offer, error: TransportError, now: datetime) -> None:
    file = outcomes.locked(offer.file_id)
    if isinstance(error, NeverLeft):
        Offer.objects.filter(pk=offer.pk, outcome=Offer.Outcome.UNKNOWN).update(outcome=Offer.Outcome.UNSENT)
        journal.record(journal.Kind.UNSENT, file, now=now, number=offer.number)
    trail.record("file.offer_failed", file, actor=SYSTEM, now=now, offer=offer.number, error=str(error))
    if file.state != File.State.SENDING:
        return
    file.update(error=str(error), due_at=now + moves.retry_delay(offer.number))
    if not outcomes.real_offers(file):
        file.update(state=File.State.SEALED, expected_at=None)
    else:
        outcomes.judge_refusals(file, now=now)
