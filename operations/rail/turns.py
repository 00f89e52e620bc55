"""A round of calls stops at its first time-out. The call that failed must not lead the next round too."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Case, F, QuerySet, When


def send_to_the_back(rows: QuerySet[Any], column: str, ids: Sequence[Any], failed: int) -> None:
    """Make the row at place `failed` the last of those that fall due together, and the next one the first."""
    ahead = [*ids[failed + 1 :], *ids[:failed]]
    earlier = [
        When(pk=pk, then=F(column) - timedelta(microseconds=lead))
        for lead, pk in enumerate(reversed(ahead), start=1)
    ]
    if earlier:
        rows.filter(pk__in=ahead).update(**{column: Case(*earlier)})
