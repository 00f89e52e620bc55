"""Raising and ending alerts. Their data is published, so it holds nothing personal."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from slc.kernel.access.actors import Actor
from slc.kernel.access.roles import Role, Scope
from slc.kernel.alerts import outlets
from slc.kernel.alerts.kinds import ALERT_TYPES, AlertType
from slc.kernel.alerts.models import Alert, Notice
from slc.kernel.audit import trail
from slc.kernel.outbox.publishing import announce

CHANNEL = "slc.alerts"
UNACKNOWLEDGED = Q(cleared_at=None, acknowledged_at=None)

# An API key has scopes and no role, so each role is known by the scope of its work.
_WORK_OF = {
    Role.OPERATOR: Scope.RAIL_OPERATE,
    Role.APPROVER: Scope.APPROVE,
    Role.COMPLIANCE: Scope.COMPLIANCE,
    Role.CUSTODIAN: Scope.CERTIFICATES_MANAGE,
    Role.LEGAL: Scope.CJUR_MANAGE,
    Role.INTEGRATOR: Scope.WEBHOOKS_MANAGE,
}


def open_alerts() -> QuerySet[Alert]:
    return Alert.objects.filter(cleared_at=None).order_by("-pk")


def visible_to(actor: Actor) -> QuerySet[Alert]:
    """Return the alerts of the roles whose work the actor may do. Whoever audits sees them all."""
    if not actor.can(Scope.ALERTS_READ):
        return Alert.objects.none()
    if actor.can(Scope.AUDIT_READ):
        return Alert.objects.all()
    return Alert.objects.filter(role__in=[role for role, scope in _WORK_OF.items() if actor.can(scope)])


def unacknowledged(actor: Actor) -> QuerySet[Alert]:
    return visible_to(actor).filter(UNACKNOWLEDGED)


def raise_alert(
    kind: AlertType,
    cause: object = "",
    /,
    *,
    now: datetime,
    **data: Any,
) -> bool:
    """Raise and publish an alert unless this cause already has one, and tell whether it is new.

    A `severity` among the data replaces that of its type.
    """
    severity = data.pop("severity", None) or kind.severity
    standing = Alert.objects.all() if kind.once else open_alerts()
    if standing.filter(type=kind.code, cause=str(cause)).exists():
        return False
    try:
        with transaction.atomic():
            alert = Alert.objects.create(
                type=kind.code,
                cause=str(cause),
                severity=severity,
                role=kind.role,
                data=msgspec.to_builtins(data, enc_hook=str),
                raised_at=now,
            )
            published = {**alert.data, "severity": alert.severity}
            announce(CHANNEL, kind.code, published, now=now, event_id=alert.event_id)
            Notice.objects.bulk_create(
                Notice(alert=alert, outlet=name, due_at=now) for name in outlets.taking(alert.severity)
            )
    except IntegrityError:
        # Another worker saw the same cause first.
        return False
    return True


def clear(kind: AlertType, *causes: object, now: datetime) -> int:
    """End the open alerts of these causes, or of every cause if none is named."""
    alerts = open_alerts().filter(type=kind.code)
    if causes:
        alerts = alerts.filter(cause__in=[str(cause) for cause in causes])
    return alerts.update(cleared_at=now)


def keep(kind: AlertType, causes: Mapping[str, Mapping[str, Any]], *, now: datetime) -> int:
    """Leave exactly these causes open, each with its data, and return how many alerts changed."""
    standing = set(open_alerts().filter(type=kind.code).values_list("cause", flat=True))
    ended = standing - causes.keys()
    raised = sum(
        raise_alert(kind, cause, now=now, **causes[cause]) for cause in causes if cause not in standing
    )
    return raised + (clear(kind, *ended, now=now) if ended else 0)


@transaction.atomic
def acknowledge(alerts: Iterable[Alert], *, actor: Actor, now: datetime) -> int:
    waiting = Alert.objects.filter(pk__in=[alert.pk for alert in alerts], acknowledged_at=None)
    ids = list(waiting.order_by("pk").select_for_update().values_list("pk", flat=True))
    Alert.objects.filter(pk__in=ids).update(acknowledged_at=now, acknowledged_by=actor.name)
    ending = [code for code, kind in ALERT_TYPES.items() if kind.until_acknowledged]
    open_alerts().filter(pk__in=ids, type__in=ending).update(cleared_at=now)
    trail.record_many("alert.acknowledged", "alert", ids, actor=actor, now=now)
    return len(ids)
