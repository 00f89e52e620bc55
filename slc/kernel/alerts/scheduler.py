"""Alerts on background work that does not get done. It follows the wall clock, as heartbeats do."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from django.utils import timezone

from slc.kernel import ticks
from slc.kernel.alerts import alerts
from slc.kernel.alerts.services import keep
from slc.kernel.models import Heartbeat, Trouble
from slc.kernel.ticks import GRACE as GRACE

STEP = "alerts.scheduler"


def watch(*, now: datetime) -> int:
    """Alert on each step that has failed, and each queue that has stalled, for `GRACE`."""
    beats, names = Heartbeat.objects.in_bulk(), ticks.STEPS.keys() - {STEP}
    stalled = {name for name in names if name not in beats or ticks.is_late(beats[name])}
    failing = {name for name in names - stalled if beats[name].error}
    _remember(stalled | failing)
    lasting = ticks.long_troubled()
    errors = {name: {"step": name, "error": beats[name].error} for name in failing & lasting}
    by_queue = defaultdict(list)
    for name in sorted(stalled & lasting):
        by_queue[ticks.STEPS[name].queue].append(name)
    queues = {queue: {"queue": queue, "steps": ", ".join(steps)} for queue, steps in by_queue.items()}
    return keep(alerts.STEP_FAILING, errors, now=now) + keep(alerts.QUEUE_STALLED, queues, now=now)


def _remember(troubled: Collection[str]) -> None:
    """Keep since when each has been in trouble, and forget the others."""
    Trouble.objects.exclude(step__in=troubled).delete()
    seen = [Trouble(step=name, since=timezone.now()) for name in troubled]
    Trouble.objects.bulk_create(seen, ignore_conflicts=True)
