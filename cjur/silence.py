"""Noticing that no movement comes. A wrong secret refuses each one, and a renamed type has it ignored."""

from datetime import date, datetime

from django.conf import settings
from django.db.models import Max, Min

from cjur import alerts, envelope
from cjur.deadlines import count_deadline
from cjur.models import Delivery
from slc.kernel import clock
from slc.kernel.alerts.services import keep


def watch(*, now: datetime) -> int:
    """Alert while CJUR has been silent for too long, and return how many alerts changed."""
    movements = Delivery.objects.filter(type=envelope.MOVEMENT_CAPTURED)
    last = movements.aggregate(at=Max("received_at"))["at"]
    last = last or Delivery.objects.aggregate(at=Min("received_at"))["at"]
    causes, days = {}, settings.SLC_CJUR_SILENCE_DAYS
    if last and clock.has_been_quiet(
        clock.day_of(last), clock.day_of(now), days=days, following=_next_court_day
    ):
        causes[last.isoformat()] = {"last_date": clock.day_of(last)}
    return keep(alerts.SILENT, causes, now=now)


def _next_court_day(day: date) -> date:
    # As for a running term, so that the recess counts: criminal and electoral terms go on in it.
    return count_deadline(day, 1, running=True, number="")
