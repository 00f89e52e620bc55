"""Takes an authentic delivery: records it, and claims the event's idempotency key."""

from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from django.db import transaction
from django.utils.translation import gettext as _

from cjur import alerts, envelope, process_numbers
from cjur.models import Delivery, Processing, State
from cjur.processing import STEP, requeue_failed
from slc.kernel import ticks
from slc.kernel.access.actors import SYSTEM
from slc.kernel.alerts.services import raise_alert
from slc.kernel.errors import Conflict, Invalid, Refusal, TooLarge
from slc.kernel.json_names import Repeated, refuse_repeats


@dataclass(frozen=True)
class Headers:
    """The six `x-lsa-` headers. An absent one is empty."""

    evento: str
    tipo: str
    versao: str
    instante: str
    tentativa: str
    assinatura: str


def receive(headers: Headers, body: bytes, *, now: datetime) -> tuple[HTTPStatus, Processing]:
    """Store an authentic delivery and return its answer. A refusal is stored too, and then raised."""
    processing = None
    try:
        event = _read(headers, body)
        with transaction.atomic():
            processing = _claim_key(event, body, now=now)
            if processing.digest != event.digest:
                raise Conflict(_("This event id came before, with another body."))
            status = HTTPStatus.OK if processing.state == State.DONE else HTTPStatus.ACCEPTED
            _record(headers, now=now, processing=processing, status=status)
            if processing.state == State.FAILED and processing.due_at is None:
                requeue_failed(Processing.objects.filter(pk=processing.pk), actor=SYSTEM, now=now)
            if processing.state == State.NEW:
                ticks.wake(STEP)
    except Refusal as refusal:
        with transaction.atomic():
            _record(
                headers, now=now, processing=processing, status=refusal.status, refusal=refusal, body=body
            )
            raise_alert(alerts.REFUSED, refusal.status, now=now, status=refusal.status)
        raise
    return status, processing


def _read(headers: Headers, body: bytes) -> envelope.Event:
    if len(body) > envelope.MAX_BYTES:
        raise TooLarge(envelope.TOO_LARGE)
    for name, value in vars(headers).items():
        if not (value and value.isascii() and value == _storable(value)):
            raise Invalid(f"x-lsa-{name}", _("This header is required, with up to 200 ASCII characters."))
    if headers.versao != envelope.VERSION:
        raise Invalid("x-lsa-versao", _("Only version 1 is taken."))
    event = envelope.read_event(body)
    # Here and not in the reader, which also opens the bodies that were taken before.
    try:
        refuse_repeats(body)
    except (Repeated, RecursionError):
        raise Invalid("body", _("An object gives one name two values, or is nested too deep.")) from None
    # These headers are not signed, so they may only repeat the body.
    for name, stated, signed in [("evento", headers.evento, event.id), ("tipo", headers.tipo, event.type)]:
        if stated != signed:
            raise Invalid(f"x-lsa-{name}", _("This header contradicts the body."))
    return event


def _claim_key(event: envelope.Event, body: bytes, *, now: datetime) -> Processing:
    values = {
        "scope": event.scope,
        "type": event.type,
        "occurred_at": event.occurred_at,
        "digest": event.digest,
        "body": body,
        "received_at": now,
        "due_at": now,
    }
    if movement := event.movement:
        values |= {
            # What is not a process number could be anything, a CPF too, so it stays in the body alone.
            "cnj": process_numbers.parse(movement.cnj or "") or "",
            "movement_id": movement.movimentacao_id,
            "movement_at": movement.ocorrida_em,
            "national_code": movement.codigo_nacional,
        }
    # The unique event id picks the winner among deliveries that arrive together.
    return Processing.objects.defer("body").get_or_create(event_id=event.id, defaults=values)[0]


def _record(
    headers: Headers,
    *,
    now: datetime,
    processing: Processing | None,
    status: int,
    refusal: Refusal | None = None,
    body: bytes | None = None,
) -> None:
    Delivery.objects.create(
        processing=processing,
        event_id=_storable(headers.evento),
        type=_storable(headers.tipo),
        version=_storable(headers.versao),
        instant=int(headers.instante),
        attempt=_storable(headers.tentativa),
        signature=headers.assinatura,
        received_at=now,
        status=status,
        refusal=str(refusal or ""),
        body=body and body[: envelope.MAX_BYTES],
    )


def _storable(header: str) -> str:
    return header.replace("\0", "")[: envelope.MAX_NAME_LENGTH]
