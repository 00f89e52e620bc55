"""The manual transport: a person carries the signed file to Núclea, and brings its returns back."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from operations.rail import arrivals, outcomes, transmission
from operations.rail.archive import guard, journal
from operations.rail.models import File, Offer, TransportName
from slc.kernel.access.actors import Actor
from slc.kernel.access.roles import Scope
from slc.kernel.api.parsers import refuse_past
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict


def can_carry(file: File) -> bool:
    return file.state in (File.State.SEALED, File.State.SENDING) and file.transport != TransportName.REST


def name_for_a_person(file: File) -> str:
    """Return the name to save a file under. One that could pay twice gets a name outside the ASLC layout."""
    must_stay = file.state in outcomes.GIVEN_UP or (can_carry(file) and transmission.may_repeat(file))
    return _("DO-NOT-SEND_%(name)s") % {"name": file.name} if must_stay else file.name


def download(file_id: int, *, actor: Actor, now: datetime) -> bytes:
    """Return a file's bytes. Once an operator holds a file that had not left, it counts as offered."""
    file = File.objects.get(pk=file_id)
    # A file is encrypted, but a REST body shows whole CPFs and accounts.
    if file.transport == TransportName.REST:
        actor.require(Scope.PERSONAL_READ, Scope.RAIL_OPERATE)
    if actor.can(Scope.RAIL_OPERATE) and can_carry(file):
        guard.require_level()
        if transmission.may_repeat(file):
            raise Conflict(_("This file must not be handed over: one of its payments may already be paid."))
        if offer := _offer_by_hand(file_id, actor, now):
            transmission.archive_offer(offer, now=now)
        else:
            journal.flush(now=now)
    return bytes(file.content)


@transaction.atomic
def _offer_by_hand(file_id: int, actor: Actor, now: datetime) -> Offer | None:
    file = outcomes.locked(file_id)
    if file.state != File.State.SEALED:
        return None
    due_at = file.due_at
    offer = transmission.begin_offer(file, TransportName.MANUAL, actor=actor, now=now)
    if file.transport != TransportName.MANUAL:
        file.update(due_at=due_at)
    return offer


@transaction.atomic
def mark_sent(file_id: int, *, reason: str, actor: Actor, now: datetime) -> None:
    """Record that a person has handed the file over. Only Núclea's return says that it arrived."""
    guard.require_level()
    file = outcomes.locked(file_id)
    if not can_carry(file):
        raise Conflict(_("Only a signed file that Núclea has not acknowledged can be marked as sent."))
    offer = file.offers.filter(transport=TransportName.MANUAL, outcome=Offer.Outcome.UNKNOWN).first()
    offer = offer or transmission.begin_offer(file, TransportName.MANUAL, actor=actor, now=now)
    transmission.record_delivery(offer, now=now)
    trail.record("file.marked_sent", file, actor=actor, now=now, reason=reason)


def upload(name: str, content: bytes, *, actor: Actor, now: datetime) -> File:
    """Store a return as Núclea sealed it. A worker then verifies and processes it like any other."""
    refuse_past(len(content), megabytes=arrivals.MAX_MEGABYTES)
    guard.require_level()
    file = arrivals.store(name, content, transport=TransportName.MANUAL, actor=actor, now=now)
    journal.flush(now=now)
    if file is None:
        raise Conflict(_("This file has already been received."))
    return file
