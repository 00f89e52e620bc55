"""Outages of custody and of each transport. One alerts once, and spends no attempt."""

from datetime import datetime

from custody.errors import CustodyUnavailable
from operations.rail import alerts
from operations.rail.models import Institution, TransportName
from operations.rail.sealing import Sealer
from slc.kernel.alerts.kinds import AlertType
from slc.kernel.alerts.services import clear, open_alerts, raise_alert

# The causes of `nuclea.unreachable`, and whose outage each is.
_TRANSPORT_OF = {
    "outbound": TransportName.DIRECTORY,
    "inbound": TransportName.DIRECTORY,
    "requests": TransportName.REST,
    "polling": TransportName.REST,
}


def is_open(kind: AlertType) -> bool:
    return open_alerts().filter(type=kind.code).exists()


def transports_down() -> set[str]:
    causes = open_alerts().filter(type=alerts.UNREACHABLE.code, cause__in=_TRANSPORT_OF)
    return {_TRANSPORT_OF[cause] for cause in causes.values_list("cause", flat=True)}


def transport_failed(cause: str, error: str, *, now: datetime) -> bool:
    """Alert, unless that transport is known to be down. The other is its fallback, and alerts on its own."""
    if _TRANSPORT_OF[cause] in transports_down():
        return False
    return raise_alert(alerts.UNREACHABLE, cause, now=now, error=error)


def custody_failed(error: CustodyUnavailable, *, now: datetime) -> None:
    raise_alert(alerts.CUSTODY_UNAVAILABLE, now=now, error=str(error))


def probe_custody(institution: Institution, *, now: datetime) -> None:
    """End a standing outage if signing works again, or raise `CustodyUnavailable`."""
    if is_open(alerts.CUSTODY_UNAVAILABLE):
        Sealer(institution, now=now).check()
        clear(alerts.CUSTODY_UNAVAILABLE, now=now)
