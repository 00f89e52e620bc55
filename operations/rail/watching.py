"""Alerts that come from the passing of time: a cutoff that nears, and Núclea's silence."""

from datetime import date, datetime
from functools import partial

from django.conf import settings
from django.db.models import Exists, OuterRef, Q

from operations.choices import Category
from operations.rail import alerts, outages, selectors
from operations.rail.models import File, Notice, Offer, TransportName
from operations.rail.outcomes import GIVEN_UP
from operations.rail.schedule import Schedule
from slc.kernel import clock, money
from slc.kernel.alerts.kinds import Severity
from slc.kernel.alerts.services import clear, keep, open_alerts
from slc.nuclea import calendar


def watch_cutoffs(*, now: datetime) -> int:
    schedule = Schedule(now=now)
    spans = ((category, schedule.running(category)) for category in schedule.categories)
    near = {
        f"{name} {span.cutoff_at.isoformat()}": (name, span)
        for name, span in spans
        if span and now >= span.warns_at
    }
    standing = set(open_alerts().filter(type=alerts.CUTOFF_NEAR.code).values_list("cause", flat=True))
    causes: dict[str, dict[str, object]] = {cause: {} for cause in near.keys() & standing}
    for cause in sorted(near.keys() - standing):
        category, span = near[cause]
        count, amount = selectors.waiting(category, span)
        causes[cause] = {
            "severity": Severity.WARNING if count else Severity.INFO,
            "category": category,
            "cutoff": f"{span.cutoff_at:%H:%M}",
            "operations": count,
            "amount": money.plain(amount),
        }
    return keep(alerts.CUTOFF_NEAR, causes, now=now)


def watch_files(*, now: datetime) -> int:
    """Raise one alert for each transport that is down, and one for each file that Núclea left unanswered."""
    return _watch_transports(now) + _watch_silence(now)


def watch_notices(*, now: datetime) -> int:
    """Alert when domicile notices stop. No file of ours awaits them, so no other alert would show it."""
    causes = {}
    if last := Notice.objects.order_by("-file_id").values_list("file__created_at", flat=True).first():
        schedule = Schedule(now=now)
        if Category.DOMICILE in schedule.categories and _is_long_ago(clock.day_of(last), schedule):
            causes[last.isoformat()] = {"last_date": clock.day_of(last)}
    return keep(alerts.NO_NOTICES, causes, now=now)


def _is_long_ago(day: date, schedule: Schedule) -> bool:
    following = partial(calendar.next_business_day, exceptions=schedule.exceptions)
    return clock.has_been_quiet(
        day, schedule.today, days=settings.SLC_DOMICILE_SILENCE_DAYS, following=following
    )


def _watch_transports(now: datetime) -> int:
    failing = File.objects.filter(direction=File.Direction.OUTBOUND, due_at__isnull=False).exclude(error="")
    by_rest, changed = Q(transport=TransportName.REST), 0
    for cause, files in (("outbound", failing.exclude(by_rest)), ("requests", failing.filter(by_rest))):
        if file := files.first():
            changed += outages.transport_failed(cause, file.error, now=now)
        else:
            changed += clear(alerts.UNREACHABLE, cause, now=now)
    if not File.objects.filter(poll_at__isnull=False).exclude(state__in=GIVEN_UP).exists():
        # No query is left to end that outage by succeeding.
        changed += clear(alerts.UNREACHABLE, "polling", now=now)
    return changed


def _watch_silence(now: datetime) -> int:
    standing = set(open_alerts().filter(type=alerts.UNANSWERED.code).values_list("cause", flat=True))
    awaited = File.objects.filter(expected_at__isnull=False)
    causes: dict[str, dict[str, object]] = {
        name: {} for name in awaited.filter(name__in=standing).values_list("name", flat=True)
    }
    carried = Exists(Offer.objects.filter(file=OuterRef("pk"), transport=TransportName.MANUAL))
    # One that is due has not been looked at yet: it may turn out never to have been collected.
    silent = (
        selectors.unanswered_files(now=now)
        .filter(~Q(transport__in=outages.transports_down()) | carried, error="")
        .exclude(due_at__lte=now)
        .exclude(name__in=standing)
    )
    for file in silent[:100]:
        causes[file.name] = {
            "file": file.name,
            "file_id": file.pk,
            "records": file.records,
            "amount": money.plain(file.total),
        }
    return keep(alerts.UNANSWERED, causes, now=now)
