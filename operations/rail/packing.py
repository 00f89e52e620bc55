"""Putting claimed payments into one signed file, or into REST requests."""

import time
from collections.abc import Callable, Iterable
from typing import Any
from uuid import UUID

from django.conf import settings

from operations.rail import moves
from operations.rail.models import File
from operations.rail.sealing import Sealer
from slc.nuclea import acquirer, rest
from slc.nuclea.aslc import FileHeader
from slc.nuclea.content import Content
from slc.nuclea.products import PRODUCTS
from slc.nuclea.values import Payment


def seal(category: str, payments: dict[UUID, Payment], sealer: Sealer) -> None:
    """A file takes them all. Requests may leave some in the queue, for the next round."""
    (_seal_requests if sealer.institution.orders_by_rest else _seal_file)(category, payments, sealer)


def rehearse(category: str, payments: list[Payment], sealer: Sealer) -> None:
    """Raise what writing these payments would, and store nothing."""
    if sealer.institution.orders_by_rest:
        for group in rest.split(payments):
            _request_body(category, group, sealer)
    else:
        sealer.rehearse(PRODUCTS[category].order_code, _order_writer(payments, sealer))


def _order_writer(payments: Iterable[Payment], sealer: Sealer) -> Callable[[FileHeader], Content]:
    institution, currency = sealer.institution.on_the_wire(), settings.SLC_FILE_CURRENCY
    return lambda header: acquirer.write_order(header, institution, payments, currency=currency)


def _request_body(category: str, group: list[Payment], sealer: Sealer) -> bytes:
    institution = sealer.institution.on_the_wire()
    return rest.write_order(PRODUCTS[category], institution, group, currency=settings.SLC_REST_CURRENCY)


def _seal_file(category: str, payments: dict[UUID, Payment], sealer: Sealer) -> None:
    file = sealer.file(
        PRODUCTS[category].order_code,
        _order_writer(payments.values(), sealer),
        version=settings.SLC_ENVELOPE_VERSION,
        **_described(category, payments),
    )
    _load(file, payments)


def _seal_requests(category: str, payments: dict[UUID, Payment], sealer: Sealer) -> None:
    function = PRODUCTS[category].rest_function
    owners = {payment.control_number: pk for pk, payment in payments.items()}
    # With a slow custody, signing them all could outlast the step, which would be killed and start over.
    deadline = time.monotonic() + settings.SLC_RAIL_STEP_SECONDS / 10
    for group in rest.split(payments.values()):
        body = _request_body(category, group, sealer)
        carried = {owners[payment.control_number]: payment for payment in group}
        _load(sealer.request(function, body, **_described(category, carried)), carried)
        if time.monotonic() > deadline:
            break


def _described(category: str, payments: dict[UUID, Payment]) -> dict[str, Any]:
    return {
        "category": category,
        "members": list(payments),
        "total": sum(payment.amount for payment in payments.values()),
        "settlement_date": next(iter(payments.values())).payment_date,
    }


def _load(file: File, payments: dict[UUID, Payment]) -> None:
    if len(moves.seal_into(file, payments)) != len(payments):
        raise RuntimeError("An operation left the queue while its file was being built.")
