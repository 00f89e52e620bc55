"""Questions about the rail that pages, the API, alerts and metrics share."""

from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from operations.choices import ON_THE_RAIL, TO_NUCLEA, Category, State
from operations.rail.models import Answer, Attestation, DeadLetter, File, RailState, Tally, Transfer
from operations.rail.schedule import Schedule, Span, WindowState

# The transfers that wait because the last try at building their file failed.
NOT_SEALED = Q(state=RailState.QUEUED, category__in=TO_NUCLEA) & ~Q(error="")


class Total(NamedTuple):
    category: str
    settlement_date: date
    state: str
    operations: int
    amount: int


class WindowStatus(NamedTuple):
    category: str
    state: WindowState
    paused: bool
    # The window that is running, or else the next.
    span: Span | None


def totals(*conditions: Q, **filters: Any) -> list[Total]:
    """Return the transfers' count and sum by product, date and state, at a cost that ignores their number."""
    keys = ("category", "settlement_date", "state")
    rows = Tally.objects.filter(*conditions, **filters).values_list(*keys).order_by(*keys)
    sums = rows.annotate(operations=Sum("count"), centavos=Sum("amount")).exclude(operations=0)
    return [
        Total(category, day, state, int(count), int(amount)) for category, day, state, count, amount in sums
    ]


def windows(*, now: datetime) -> list[WindowStatus]:
    schedule = Schedule(now=now)
    return [
        WindowStatus(name.value, schedule.state(name), name in schedule.paused, schedule.upcoming(name))
        for name in ON_THE_RAIL
    ]


def waiting(category: str, span: Span) -> tuple[int, int]:
    """Return how many operations, and how many centavos, must still leave in that window."""
    if category == Category.DOMICILE:
        owed = Answer.objects.filter(state=Answer.State.QUEUED)
        found = owed.aggregate(count=Count("pk"), amount=Sum("notice__operation__amount", default=0))
    else:
        unsent = Q(state__in=[RailState.QUEUED, RailState.PARKED]) | Q(
            state=RailState.SENDING, file__state=File.State.SEALED
        )
        due = Transfer.objects.filter(unsent, category=category, settlement_date__lte=span.settlement_date)
        found = due.filter(operation__state=State.VALIDEE).aggregate(
            count=Count("pk"), amount=Sum("amount", default=0)
        )
    return found["count"], int(found["amount"])


def by_nuliquid(nuliquid: str) -> QuerySet[Transfer]:
    """Return its transfer: two, for an institution that runs both legs of that payment."""
    return Transfer.objects.filter(nuliquid=nuliquid, nuliquid__gt="").order_by("pk")


def parked() -> QuerySet[Transfer]:
    return Transfer.objects.filter(state=RailState.PARKED).order_by("pk")


def contradicted() -> QuerySet[Transfer]:
    """Return the transfers that are neither sent nor closed until an approver says which word is true."""
    return Transfer.objects.filter(contradicted=True)


def open_dead_letters() -> QuerySet[DeadLetter]:
    return DeadLetter.objects.filter(state__in=[DeadLetter.State.OPEN, DeadLetter.State.REPLAYING]).order_by(
        "pk"
    )


def unanswered_files(*, now: datetime) -> QuerySet[File]:
    """Return the files that Núclea should have answered by now."""
    return File.objects.filter(expected_at__lte=now).order_by("pk")


def proposed_attestations() -> QuerySet[Attestation]:
    return Attestation.objects.filter(state=Attestation.State.PROPOSED).order_by("pk")
