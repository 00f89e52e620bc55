"""Asking the REST API for verdicts and results, which it never pushes. Its answers are stored first."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction

from custody.errors import CustodyUnavailable
from operations.rail import alerts, arrivals, inbound, moves, opening, outages, outcomes, turns
from operations.rail.models import File, Institution, RailState
from operations.rail.sealing import Sealer
from operations.rail.transports.base import TransportError
from operations.rail.transports.rest import Rest
from slc.kernel import clock
from slc.kernel.alerts.services import clear
from slc.nuclea import rest

logger = logging.getLogger(__name__)

BATCH = 50
EVERY = timedelta(seconds=30)
# A request that was given up is asked after until this long past its settlement date.
AFTERTHOUGHT = timedelta(days=7)


class QueryRefused(TransportError):
    """Núclea refused this one query."""


def poll_due(*, now: datetime) -> int:
    """Ask after each request that is due, and return how many there were."""
    files = _claim(now)
    try:
        for place, file in enumerate(files):
            try:
                _poll(file, now)
            except QueryRefused as error:
                # Núclea is there, so the others are asked. This one alerts when its answer is overdue.
                logger.warning("Request %s: %s", file.name, error)
            except TransportError as error:
                turns.send_to_the_back(File.objects.all(), "poll_at", [one.pk for one in files], place)
                # No one waits for the answer about a request that was given up.
                if file.state not in outcomes.GIVEN_UP:
                    outages.transport_failed("polling", str(error), now=now)
                return len(files)
    except CustodyUnavailable as error:
        outages.custody_failed(error, now=now)
    else:
        if files:
            clear(alerts.UNREACHABLE, "polling", now=now)
    return len(files)


def ask_results(nuliquids: Sequence[str], *, now: datetime) -> bytes:
    """Fetch and apply Núclea's report on up to 1,000 NUliquids, and return it for `rest.read_report`.

    Call it in a worker, outside a transaction. Raises `TransportError` or `CustodyUnavailable`.
    """
    body = rest.write_report_request(nuliquids=nuliquids)
    return _ask(
        "POST", rest.REPORT_ROUTE, body, f"{nuliquids[0]}_{opening.REPORT}", opening.REPORT, None, now
    )


@transaction.atomic
def _claim(now: datetime) -> list[File]:
    due = File.objects.filter(poll_at__lte=now).order_by("poll_at", "pk")
    files = list(due.select_for_update(skip_locked=True, no_key=True)[:BATCH])
    for file in files:
        fresh = now - file.created_at < moves.LONGEST_RETRY
        file.update(poll_at=now + (EVERY if fresh else moves.LONGEST_RETRY))
    return files


def _poll(file: File, now: datetime) -> None:
    if file.receipt and _lacks_verdicts(file, now):
        route = rest.PROCESSING_ROUTE.format(number=file.receipt)
        _ask("GET", route, b"", f"{file.name}_{opening.PROCESSING}", opening.PROCESSING, file, now)
    elif unpaid := list(file.transfers.filter(state=RailState.ACCEPTED).values_list("nuliquid", flat=True)):
        body = rest.write_report_request(nuliquids=unpaid)
        _ask("POST", rest.REPORT_ROUTE, body, f"{file.name}_{opening.REPORT}", opening.REPORT, file, now)
    else:
        with transaction.atomic():
            outcomes.locked(file.pk).update(poll_at=None)


def _lacks_verdicts(file: File, now: datetime) -> bool:
    if file.state not in outcomes.GIVEN_UP:
        return file.state != File.State.ANSWERED
    recent = file.settlement_date is not None and clock.day_of(now) <= file.settlement_date + AFTERTHOUGHT
    return recent and not file.returns.filter(kind=opening.PROCESSING, records__gt=0).exists()


def _ask(
    method: str, route: str, body: bytes, name: str, kind: str, about: File | None, now: datetime
) -> bytes:
    _request_id, signature = Sealer(Institution.current(), now=now).sign_request(body)
    reply = Rest().call(method, route, body, signature)
    if reply.status >= 400:
        # Only 401 and 403 are about us, and would meet every other query too.
        failure = TransportError if reply.status in (401, 403) else QueryRefused
        raise failure(f"A query got HTTP {reply.status}.")
    if reply.body and (stored := arrivals.store_reply(name, kind, reply, now=now, answers=about)):
        inbound.process(stored.pk, now=now)
    return reply.body
