"""`/metrics`, for Prometheus. Each figure is read from the database, so any web process gives the same.

No query here grows with the number of operations: the rail keeps a running tally of them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import product
from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from cjur import selectors as cjur
from custody import selectors as custody
from operations.choices import ON_THE_RAIL
from operations.rail import selectors as rail
from operations.rail.models import RailState
from operations.rail.schedule import WindowState
from slc.kernel import clock, ticks
from slc.kernel.access.roles import Scope
from slc.kernel.alerts.services import open_alerts
from slc.kernel.models import Heartbeat
from slc.site import health

# By the tuple of their labels' values.
Samples = Mapping[Any, float]


def _gauge(
    name: str, meaning: str, samples: Samples | float, labels: Sequence[str] = ()
) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"slc_{name}", meaning, labels=labels)
    for key, value in (samples if isinstance(samples, Mapping) else {(): samples}).items():
        gauge.add_metric(key, value)
    return gauge


class Figures(Collector):
    def collect(self) -> Iterable[GaugeMetricFamily]:
        now = clock.now()
        return [
            *_scheduler(),
            *_rail(now),
            *_waiting_for_people(now),
            *_court_events(now),
            *_certificates(now),
        ]


def _scheduler() -> Iterator[GaugeMetricFamily]:
    age = ticks.last_tick_age()
    seconds = float("inf") if age is None else age.total_seconds()
    yield _gauge("last_tick_age_seconds", "Time since beat last reached a worker.", seconds)
    yield _gauge("redis_up", "Whether Redis answers.", health.redis_answers())
    beats = Heartbeat.objects.filter(name__in=ticks.STEPS)
    ages = {(beat.name,): (timezone.now() - beat.ran_at).total_seconds() for beat in beats}
    yield _gauge("step_age_seconds", "Time since a step last ran.", ages, ["step"])
    troubled = ticks.troubled_steps()
    flags = {(name,): name in troubled for name in ticks.STEPS}
    yield _gauge("step_troubled", "Whether a step failed at its last run, or is late.", flags, ["step"])


def _rail(now: datetime) -> Iterator[GaugeMetricFamily]:
    # Every pair is present, so that a rule sees a count go from 0 to 1.
    zeros = {(str(category), state): 0 for category, state in product(ON_THE_RAIL, RailState.values)}
    operations, centavos = Counter(zeros), Counter(zeros)
    for total in rail.totals():
        operations[total.category, total.state] += total.operations
        centavos[total.category, total.state] += total.amount
    labels = ["category", "state"]
    yield _gauge("rail_operations", "Operations by product and rail state.", operations, labels)
    yield _gauge("rail_centavos", "Their amount, in centavos.", centavos, labels)

    windows = rail.windows(now=now)
    states = {(w.category, state): w.state == state for w in windows for state in WindowState.values}
    yield _gauge("window_state", "1 for the state that a product's window is in.", states, labels)
    left = {(w.category,): (w.span.cutoff_at - now).total_seconds() for w in windows if w.span}
    yield _gauge("cutoff_seconds", "Time to a product's next cutoff.", left, ["category"])


def _waiting_for_people(now: datetime) -> Iterator[GaugeMetricFamily]:
    yield _gauge("dead_letters_open", "Dead letters not yet resolved.", rail.open_dead_letters().count())
    yield _gauge("files_unanswered", "Files whose answer is overdue.", rail.unanswered_files(now=now).count())
    yield _gauge("cjur_failed", "Court events that ran out of attempts.", cjur.failed_processings().count())
    rows = open_alerts().order_by().values_list("type", "severity").annotate(Count("pk"))
    alerts = {(kind, severity): count for kind, severity, count in rows}
    yield _gauge("alerts_open", "Alerts that have not cleared.", alerts, ["type", "severity"])


def _court_events(now: datetime) -> Iterator[GaugeMetricFamily]:
    age = {(): (now - last).total_seconds()} if (last := cjur.last_delivery_at()) else {}
    yield _gauge("cjur_last_delivery_age_seconds", "Time since an authentic delivery came, if any has.", age)


def _certificates(now: datetime) -> Iterator[GaugeMetricFamily]:
    ours = custody.last_activated()
    usable = {
        "institution": ours if ours and not ours.revoked_at else None,
        "nuclea": custody.nuclea_in_use(now=now),
    }
    left = {
        (holder,): max((row.ends_at - now).total_seconds(), 0) if row else 0 for holder, row in usable.items()
    }
    yield _gauge("certificate_seconds", "Time left to the certificate in use; 0 with none.", left, ["holder"])


class _AnyAccept(BaseContentNegotiation):
    """The answer is Prometheus's text whatever is asked for, and an error is a problem in JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class MetricsView(APIView):
    read_scope = Scope.METRICS_READ
    content_negotiation_class = _AnyAccept
    schema = None

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(generate_latest(Figures()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
