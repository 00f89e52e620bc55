"""Reads the body of a CJUR delivery. Its errors name the attribute and never quote a value."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, TypeVar

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cjur.classification.codes import Code
from slc.kernel.clock import SAO_PAULO
from slc.kernel.errors import Invalid

VERSION = "1"
MOVEMENT_CAPTURED = "movimentacao.capturada"
MAX_BYTES = 2**20
TOO_LARGE = gettext_lazy("A delivery is limited to 1 MB.")
MAX_NAME_LENGTH = 200
YEARS = range(1900, 2200)

Name = Annotated[str, msgspec.Meta(max_length=MAX_NAME_LENGTH, pattern=r"^(?=.*\S)[^\x00-\x1f\x7f]+\Z")]
Shape = TypeVar("Shape")


class Movement(msgspec.Struct):
    cnj: str | None
    movimentacao_id: Name
    texto: str
    ocorrida_em: datetime
    codigo_nacional: Code | None = None


class _Envelope(msgspec.Struct):
    id: Name
    escopo: Name
    tipo: Name
    ocorrido_em: datetime
    corpo: dict[str, Any]


@dataclass(frozen=True)
class Event:
    id: str
    scope: str
    type: str
    occurred_at: datetime
    # None for a type that is not treated here.
    movement: Movement | None
    # Of the content, so that a redelivery with other spacing or key order is the same event.
    digest: str


def read_event(body: bytes) -> Event:
    """Return the event, or raise Invalid."""
    try:
        document = msgspec.json.decode(body)
        canonical = msgspec.json.encode(document, order="sorted")
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise Invalid("body", _("The body is not valid JSON in UTF-8.")) from None
    envelope = _convert(document, _Envelope, "")
    movement = None
    if envelope.tipo == MOVEMENT_CAPTURED:
        movement = _convert(envelope.corpo, Movement, "corpo")
        movement.ocorrida_em = _instant(movement.ocorrida_em, "corpo.ocorrida_em")
    occurred_at = _instant(envelope.ocorrido_em, "ocorrido_em")
    digest = hashlib.sha256(canonical).hexdigest()
    return Event(envelope.id, envelope.escopo, envelope.tipo, occurred_at, movement, digest)


def _convert(value: Any, shape: type[Shape], path: str) -> Shape:
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, OverflowError) as error:
        cause = str(error).partition(" - at ")[0]
        named = re.search(r"(?:required field `|at `\$\.)(\w+)", str(error))
        field = ".".join(filter(None, [path, named and named[1]]))
        raise Invalid(field or "body", cause) from None


def _instant(value: datetime, field: str) -> datetime:
    if value.year not in YEARS:
        raise Invalid(field, _("The year must be from 1900 to 2199."))
    return value.astimezone(SAO_PAULO) if value.tzinfo else value.replace(tzinfo=SAO_PAULO)
