"""Stopping what retries will not mend, and the one way out."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from operations import corrections
from operations.lifecycle import Operations, among, locked
from operations.rail import alerts, moves, selectors
from operations.rail.models import RailState
from operations.rail.models.transfers import IN_FLIGHT
from slc.kernel import money, ticks
from slc.kernel.access.actors import SYSTEM, Actor
from slc.kernel.alerts.services import clear, open_alerts, raise_alert
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict

NAMED_IN_AN_ALERT = 20


def park(ids: Collection[UUID], reason: str, *, cause: str, codes: str, now: datetime) -> None:
    """Park operations under one alert, whose `cause` is their file's name or a notice's NUliquid."""
    why = {"reason": str(reason), "codes": codes}
    parked = moves.move(
        ids, "park", actor=SYSTEM, now=now, changes={"park_reason": str(reason), "codes": codes}, note=why
    )
    if parked:
        amount = money.plain(int(moves.among(parked).aggregate(total=Sum("amount"))["total"]))
        named = sorted(parked)[:NAMED_IN_AN_ALERT]
        raise_alert(
            alerts.PARKED, cause, now=now, operations=len(parked), amount=amount, operation_ids=named, **why
        )


@transaction.atomic
def unpark(operations: Operations, *, reason: str, actor: Actor, now: datetime) -> list[UUID]:
    """Put parked operations back in the queue. Their counts are kept, so the next refusal parks them."""
    ids = list(locked(operations).values_list("pk", flat=True))
    changes = {"file_id": None, "park_reason": "", "due_at": now}
    moved = moves.move(ids, "unpark", actor=actor, now=now, changes=changes, note={"unparked": reason})
    if not moved:
        raise Conflict(_("Only a parked operation can be unparked."))
    clear_ended_alerts(now=now)
    return moved


def clear_ended_alerts(*, now: datetime) -> int:
    standing = set(open_alerts().filter(type=alerts.PARKED.code).values_list("cause", flat=True))
    if not standing:
        return 0
    causes = selectors.parked().order_by().values_list("file__name", "nuliquid").distinct()
    ended = standing - {name or nuliquid for name, nuliquid in causes}
    return clear(alerts.PARKED, *ended, now=now) if ended else 0


@transaction.atomic
def clear_contradiction(operations: Operations, *, evidence: str, actor: Actor, now: datetime) -> list[UUID]:
    """Let an operation be sent or withdrawn again, once Núclea has said which of its answers is true."""
    ids = list(locked(operations).values_list("pk", flat=True))
    flagged = list(moves.among(ids).filter(contradicted=True).values_list("pk", flat=True))
    if not flagged:
        raise Conflict(_("This operation has no contradictory results."))
    # The reissue of a case that is still frozen is suspended instead, or stays marked if it has left.
    reissues = list(among(flagged).filter(case__frozen=True).values_list("pk", flat=True))
    corrections.suspend_reissues(reissues, actor=actor, now=now)
    under_way = moves.among(reissues).filter(state__in=[*IN_FLIGHT, RailState.ACCEPTED])
    left = set(under_way.values_list("pk", flat=True))
    if not (flagged := [pk for pk in flagged if pk not in left]):
        raise Conflict(_("Its case is frozen by contradictory results. Unfreeze that first."))
    moves.among(flagged).update(contradicted=False)
    trail.record_many(
        "rail.contradiction_cleared", "operation", flagged, actor=actor, now=now, data={"evidence": evidence}
    )
    ticks.wake("rail.dispatch")
    return flagged
