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
    causes = {}
    if last and _is_overdue(clock.day_of(last), today=clock.day_of(now)):
        causes[last.isoformat()] = {"last_date": clock.day_of(last)}
    return keep(alerts.SILENT, causes, now=now)


def _is_overdue(day: date, *, today: date) -> bool:
    for _quiet in range(settings.SLC_CJUR_SILENCE_DAYS):
        # As for a running term, so that the recess counts: criminal and electoral terms go on in it.
        day = count_deadline(day, 1, running=True, number="")
        if day >= today:
            return False
    return settings.SLC_CJUR_SILENCE_DAYS > 0
