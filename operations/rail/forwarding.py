"""Forwarding notices to the domicile bank. The NUliquid is the idempotency key, so a retry credits once."""

import ssl
from datetime import datetime
from enum import Enum
from functools import cache
from typing import Any
from uuid import UUID

import httpx
import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext_noop

from operations.choices import Category
from operations.models import Operation
from operations.rail import alerts, answers, moves, parking, turns
from operations.rail.archive import journal
from operations.rail.dispatch import sendable
from operations.rail.models import RailState, Transfer
from operations.rail.models.transfers import DOMICILE
from operations.rail.schedule import Schedule
from slc.kernel import money
from slc.kernel.access.actors import SYSTEM
from slc.kernel.alerts.services import keep
from slc.nuclea.codes import PAID

BATCH = 100
TIMEOUT = httpx.Timeout(15, connect=5)
MAY_BE_CREDITED = gettext_noop(
    "An earlier attempt had no clear answer. Ask the bank whether it credited this notice."
)


class Verdict(Enum):
    SUCCESS = "success"
    TRANSIENT = "transient"
    FINAL = "final"


class _Refusal(msgspec.Struct):
    code: str = ""


def classify(status: int) -> Verdict:
    """Class the bank's answer. Only a judgement of the credit itself is final: a 401 or 404 is our outage."""
    if 200 <= status < 300:
        return Verdict.SUCCESS
    return Verdict.FINAL if status in (400, 422) else Verdict.TRANSIENT


def forward_due(*, now: datetime) -> int:
    """Offer the bank each notice whose date has come, and return how many were tried."""
    ids, first_tries = _claim(now)
    if not ids:
        return 0
    journal.flush(now=now)
    headers = (
        {"Authorization": f"Bearer {settings.SLC_DOMICILE_CREDENTIAL}"}
        if settings.SLC_DOMICILE_CREDENTIAL
        else {}
    )
    with httpx.Client(timeout=TIMEOUT, headers=headers, verify=_tls()) as client:
        operations = Operation.objects.select_related("notice").in_bulk(ids)
        for place, operation in enumerate(operations[pk] for pk in ids):
            try:
                answer = client.post(
                    settings.SLC_DOMICILE_URL,
                    json=_credit(operation),
                    headers={"Idempotency-Key": operation.reference},
                )
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                # The rest would most likely wait for the same time-out.
                _defer(ids[place:], f"{type(error).__name__}: {error}", now)
                turns.send_to_the_back(Transfer.objects.all(), "due_at", ids, place)
                break
            _record(operation, answer, now, is_retry=operation.pk not in first_tries)
    failing = Transfer.objects.filter(DOMICILE, state=RailState.SENDING).exclude(error="").first()
    keep(alerts.BANK_UNREACHABLE, {"": {"error": failing.error}} if failing else {}, now=now)
    return len(ids)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


@transaction.atomic
def _claim(now: datetime) -> tuple[list[UUID], set[UUID]]:
    """Return the notices to offer, in turn, and those that have just left the queue."""
    schedule = Schedule(now=now)
    if Category.DOMICILE in schedule.paused:
        return [], set()
    fresh = sendable(Category.DOMICILE, now=now, transfer__payment_date__lte=schedule.today)
    if leaving := dict(fresh.values_list("pk", "reference")[:BATCH]):
        moves.move(leaving, "seal", actor=SYSTEM, now=now)
        journal.record(journal.Kind.FORWARDED, now=now, nuliquids=list(leaving.values()))
    # One whose outcome is unknown stays SENDING, so it cannot be withdrawn while the bank may have paid it.
    due = Transfer.objects.filter(DOMICILE, state=RailState.SENDING, due_at__lte=now).order_by("due_at", "pk")
    ids = list(due.select_for_update(skip_locked=True).values_list("pk", flat=True)[:BATCH])
    moves.among(ids).update(due_at=now + moves.LONGEST_RETRY)
    return ids, set(leaving)


def _credit(operation: Operation) -> dict[str, Any]:
    return {
        "nuliquid": operation.reference,
        "amount": money.plain(operation.amount),
        "payment_date": operation.payment_date.isoformat(),
        "product": operation.notice.product,
        "merchant": {"document": operation.merchant_document, "name": operation.merchant_name},
        "account": {
            "ispb": operation.account_ispb,
            "branch": operation.account_branch,
            "number": operation.account_number,
            "type": operation.account_type,
        },
    }


@transaction.atomic
def _record(operation: Operation, answer: httpx.Response, now: datetime, *, is_retry: bool) -> None:
    ids, verdict = [operation.pk], classify(answer.status_code)
    if verdict is Verdict.TRANSIENT:
        _defer(ids, f"HTTP {answer.status_code}", now)
    elif verdict is Verdict.FINAL:
        # A refused retry proves nothing about the attempt before it. The warning outlives unparking.
        warning = MAY_BE_CREDITED if is_retry else F("error")
        moves.among(ids).filter(state=RailState.SENDING).update(attempts=F("attempts") + 1, error=warning)
        parking.park(
            ids, Transfer.ParkReason.FINAL_ANSWER, cause=operation.reference, codes=_code(answer), now=now
        )
    else:
        changes = {"occurrence": PAID, "settled_at": now, "attempts": 0, "error": "", "codes": ""}
        answers.owe(moves.move(ids, "credit", actor=SYSTEM, now=now, changes=changes), PAID, now=now)


def _defer(ids: list[UUID], error: str, now: datetime) -> None:
    waiting = moves.among(ids).filter(state=RailState.SENDING)
    waiting.filter(error="").update(due_at=now + moves.FIRST_RETRY)
    waiting.update(error=error)


def _code(answer: httpx.Response) -> str:
    try:
        code = msgspec.json.decode(answer.content, type=_Refusal).code
    except (msgspec.DecodeError, UnicodeDecodeError):
        code = ""
    return code if code.isalnum() and len(code) <= 8 else f"HTTP{answer.status_code}"
