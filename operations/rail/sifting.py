"""Finding the payments that keep a file from being built, so that the others can leave without them."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from uuid import UUID

from slc.nuclea.errors import WireError
from slc.nuclea.values import Payment

# Payments are tried this many at a time, and one by one only in a group that fails.
GROUP = 100
# What a payment's own values can raise. Anything else, such as an XSD that does not compile, is no one's.
OWN_FAULTS = (WireError, ValueError)

Rehearsal = Callable[[list[Payment]], object]


def cause_of(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"[:300]


def faults(payments: Mapping[UUID, Payment], rehearse: Rehearsal) -> dict[str, list[UUID]]:
    """Return the payments that fail on their own, by cause."""
    ids, found = list(payments), defaultdict(list)
    for group in (ids[start : start + GROUP] for start in range(0, len(ids), GROUP)):
        if _fault([payments[pk] for pk in group], rehearse):
            for pk in group:
                if cause := _fault([payments[pk]], rehearse):
                    found[cause].append(pk)
    return found


def _fault(payments: list[Payment], rehearse: Rehearsal) -> str:
    try:
        rehearse(payments)
    except OWN_FAULTS as error:
        return cause_of(error)
    return ""
