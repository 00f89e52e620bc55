"""The one write path for a transfer's state."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from operations.rail.models import File, Transfer
from slc.kernel import db, machines
from slc.kernel.access.actors import SYSTEM, Actor
from slc.kernel.audit import trail

FIRST_RETRY = timedelta(seconds=30)
LONGEST_RETRY = timedelta(minutes=5)


def retry_delay(failures: int) -> timedelta:
    return min(FIRST_RETRY * 2 ** min(max(failures - 1, 0), 10), LONGEST_RETRY)


def among(ids: Collection[UUID]) -> QuerySet[Transfer]:
    return Transfer.objects.filter(db.AnyOf("pk", ids))


def move(
    ids: Collection[UUID],
    transition: str,
    *,
    actor: Actor,
    now: datetime,
    changes: Mapping[str, Any] | None = None,
    each: tuple[str, Mapping[UUID, str]] | None = None,
    note: Mapping[str, Any] | None = None,
) -> list[UUID]:
    """Move those that the transition can, and audit it on their operations, with `note`.

    `changes` sets columns alike on all; `each` sets one text column to a value of each transfer's own.
    """
    if not ids:
        return []
    ids, target = list(ids), machines.edges_of(Transfer, transition)[0].target
    values = {"state": target, **(changes or {})}
    assignments = [f"{column} = %s" for column in values] + ([f"{each[0]} = given.value"] if each else [])
    # Not `state = ANY`: statistics never know of the state that a whole file has just entered, and a planner
    # that expects one such row reads all the ids again for each.
    rows = db.query(
        f"UPDATE rail_transfer SET {', '.join(assignments)} "
        "FROM unnest(%s::uuid[], %s::text[]) given(id, value) "
        "WHERE operation_id = given.id AND array_position(%s::text[], state::text) IS NOT NULL "
        "RETURNING operation_id",
        [
            *values.values(),
            db.array(ids),
            db.array([each[1][pk] for pk in ids] if each else []),
            machines.sources(Transfer, transition),
        ],
    )
    moved = [pk for (pk,) in rows]
    trail.record_many(f"rail.{target}", "operation", moved, actor=actor, now=now, data=note)
    return moved


def seal_into(file: File, ids: Collection[UUID]) -> list[UUID]:
    """Put those that are queued in an order's file, as of when it was made, and return them."""
    changes = {"file_id": file.pk, "settlement_date": file.settlement_date, "error": ""}
    return move(ids, "seal", actor=SYSTEM, now=file.created_at, changes=changes, note={"file": file.name})
