"""Erases old bodies. Event ids and digests stay, so a late redelivery is still known for what it is."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from cjur import selectors
from cjur.families import Family
from cjur.models import Delivery, Processing
from cjur.policy import Policy
from slc.kernel.access.actors import SYSTEM
from slc.kernel.audit import trail

BATCH_SIZE = 1000


def expired(policy: Policy, *, now: datetime) -> tuple[QuerySet[Processing], QuerySet[Delivery]]:
    """Return the rows whose body is due for erasure. One that is unclassified or under review is not."""
    kept_since = now - timedelta(days=policy.content[Family.RETENTION].dias)
    old = {"received_at__lt": kept_since, "body__isnull": False}
    classified = Processing.objects.filter(treated_at__isnull=False, **old)
    under_review = selectors.open_reviews().values("processing")
    return classified.exclude(pk__in=under_review), Delivery.objects.filter(**old)


@transaction.atomic
def erase_bodies(*, now: datetime) -> int:
    erased = 0
    for rows in expired(Policy.in_force(), now=now):
        # A row in use waits for the next run.
        free = rows.order_by("pk").select_for_update(skip_locked=True)
        ids = list(free.values_list("pk", flat=True)[:BATCH_SIZE])
        if ids:
            kind = rows.model.__name__.lower()
            erased += rows.filter(pk__in=ids).update(body=None)
            trail.record_many(f"{kind}.body_erased", kind, ids, actor=SYSTEM, now=now)
    return erased
