"""What an operator can ask for again. Each only marks rows as due, so it is safe twice, and during a tick."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from operations.rail import outcomes, selectors
from operations.rail.models import File, Institution, RailState, Transfer
from operations.rail.models.transfers import DOMICILE
from slc.kernel import ticks
from slc.kernel.access.actors import Actor
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict


def can_retransmit(file: File) -> bool:
    return file.direction == File.Direction.OUTBOUND and file.state not in outcomes.GIVEN_UP


@transaction.atomic
def retransmit(file_id: int, *, actor: Actor, now: datetime) -> None:
    """Offer a file's stored bytes again, under its name, as soon as its window is open."""
    file = outcomes.locked(file_id)
    if not can_retransmit(file):
        raise Conflict(_("Only an outbound file that still holds its operations can be retransmitted."))
    file.update(retransmit=True, due_at=now)
    trail.record("file.retransmission_asked", file, actor=actor, now=now)
    ticks.wake("rail.transmit")


@transaction.atomic
def dispatch_again(*, actor: Actor, now: datetime) -> None:
    _idle(Transfer.objects.filter(selectors.NOT_SEALED)).update(due_at=now)
    _wake("dispatch", ["rail.dispatch", "rail.forward"], actor, now)


@transaction.atomic
def resend(*, actor: Actor, now: datetime) -> None:
    """Offer again, now, every file and notice whose outcome is unknown."""
    unsettled = File.objects.filter(state__in=[File.State.SEALED, File.State.SENDING])
    _idle(unsettled).update(retransmit=True, due_at=now)
    _idle(Transfer.objects.filter(DOMICILE, state=RailState.SENDING)).update(due_at=now)
    _wake("resend", ["rail.transmit", "rail.forward"], actor, now)


@transaction.atomic
def poll_again(*, actor: Actor, now: datetime) -> None:
    _idle(File.objects.filter(poll_at__gt=now)).update(poll_at=now)
    _idle(File.objects.filter(direction=File.Direction.INBOUND, due_at__gt=now)).update(due_at=now)
    _wake("poll", ["rail.collect", "rail.inbound", "rail.poll"], actor, now)


def _idle(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Leave out the rows that a worker has in hand. Waiting for one while holding others could deadlock."""
    free = rows.select_for_update(skip_locked=True, no_key=True)
    return rows.model.objects.filter(pk__in=free.values("pk"))


def _wake(asked: str, steps: list[str], actor: Actor, now: datetime) -> None:
    trail.record(f"recovery.{asked}", Institution(), actor=actor, now=now)
    for step in steps:
        ticks.wake(step)
