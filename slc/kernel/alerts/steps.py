"""Telling people of alerts, and telling them or an outside monitor how the scheduler is doing."""

import logging
from collections import defaultdict
from datetime import datetime, timedelta

import httpx
from django.conf import settings
from django.db.models import F
from django.utils import translation

from slc.kernel import ticks
from slc.kernel.alerts import outlets, scheduler
from slc.kernel.alerts.models import Notice

logger = logging.getLogger(__name__)

# Alerts that are due together share a message, so that a bad day does not flood an inbox.
ALERTS_PER_MESSAGE = 25
RETRY_AFTER = timedelta(minutes=1)
GIVE_UP_AFTER = timedelta(days=1)
HEARTBEAT_TIMEOUT_SECONDS = 3


@ticks.step("alerts.notify")
def notify(now: datetime) -> int:
    """Send each outlet its next messages. The step's lock keeps two workers from sending one twice."""
    due = Notice.objects.filter(due_at__lte=now)
    with translation.override(settings.LANGUAGE_CODE):
        return sum(_notify(outlet, now) for outlet in due.values_list("outlet", flat=True).distinct())


def _notify(outlet: str, now: datetime) -> int:
    due = Notice.objects.filter(outlet=outlet, due_at__lte=now)
    by_role = defaultdict(list)
    for notice in due.select_related("alert").order_by("due_at", "pk")[:ALERTS_PER_MESSAGE]:
        by_role[notice.alert.role].append(notice)
    sent = 0
    for notices in by_role.values():
        rows = due.filter(pk__in=[notice.pk for notice in notices])
        try:
            outlets.send(outlet, [notice.alert for notice in notices])
        except outlets.Undelivered as error:
            logger.warning("Alerts did not reach %s: %s", outlet, error)
            failed = {"attempts": F("attempts") + 1, "error": str(error)}
            rows.filter(alert__raised_at__lte=now - GIVE_UP_AFTER).update(due_at=None, **failed)
            rows.update(due_at=now + RETRY_AFTER, **failed)
        else:
            sent += rows.update(due_at=None, sent_at=now, attempts=F("attempts") + 1, error="")
    return sent


@ticks.step(scheduler.STEP, every=timedelta(minutes=1))
def watch_scheduler(now: datetime) -> int:
    return scheduler.watch(now=now)


@ticks.step("alerts.heartbeat")
def heartbeat(now: datetime) -> int:
    """Call the outside monitor, unless a step is failing or stuck."""
    if settings.SLC_HEARTBEAT_URL and not set(ticks.troubled_steps()) - {"alerts.heartbeat"}:
        try:
            httpx.get(settings.SLC_HEARTBEAT_URL, timeout=HEARTBEAT_TIMEOUT_SECONDS).raise_for_status()
        except httpx.HTTPError as error:
            logger.warning("The heartbeat address was not reached: %s", type(error).__name__)
    return 0
