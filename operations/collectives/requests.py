"""The rows of a collective that comes as JSON. Each is decoded alone, so a bad one stops no other."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from operations.collectives import shares
from operations.collectives.choices import Cause, Kind
from operations.collectives.population import BIGINT_MAX, Entry, Item, SetAside, without_repeats
from operations.collectives.spreadsheets.reading import flat
from operations.orders import read_order
from slc.kernel import money
from slc.kernel.api.parsers import decode, members, refuse_past
from slc.kernel.errors import Invalid, Refusal, TooLarge
from slc.kernel.json_names import Repeated

MAX_ROWS = 100_000
MAX_MEGABYTES = 64
ROW_LISTS = ("operations", "holders")
# A row has 14 commas at most, and its name may add some.
_MAX_COMMAS = 30 * MAX_ROWS

Rows = Sequence[msgspec.Raw]


def split(body: bytes) -> dict[str, Any]:
    """Return the body's fields, with each row left as it was sent."""
    # Counted first, since 64 MB of tiny rows would take gigabytes just to be listed.
    if body.count(b",") > _MAX_COMMAS:
        raise _too_many_rows()
    fields = members(body)
    refuse_past(sum(len(raw) for name, raw in fields.items() if name not in ROW_LISTS), megabytes=1)
    return {name: _rows(name, raw) if name in ROW_LISTS else decode(raw) for name, raw in fields.items()}


def batch(rows: Rows) -> list[Item]:
    return list(without_repeats(_read(rows, lambda number, request: Entry(number, read_order(request)))))


def holders(rows: Rows, *, kind: str, event: str, terms: dict[str, Any]) -> list[Item]:
    """Return each holder's operation, with their share under the terms."""
    items = list(without_repeats(_read(rows, lambda number, row: _holder(number, row, kind, event, terms))))
    holdings = [item.absorbed_upm for item in items if isinstance(item, Entry)]
    per_unit = Fraction(terms["price"]) * 100
    if kind == Kind.DISTRIBUTION:
        due = shares.distribute(holdings, per_unit=per_unit)
    else:
        ratio = Fraction(terms["granted"], terms["absorbed"])
        due = shares.exchange(holdings, ratio=ratio, step_upm=terms["step_upm"], per_unit=per_unit)
    if max(sum(holdings), sum(share.granted_upm for share in due)) > BIGINT_MAX:
        raise Invalid("holders", _("The units add up to more than can be recorded."))
    in_turn = iter(due)
    return [_with_share(item, next(in_turn)) if isinstance(item, Entry) else item for item in items]


def digest(head: dict[str, Any], items: list[Item]) -> bytes:
    """Return what is the same for the same request, whatever its spacing or the order of its keys."""
    hasher = hashlib.sha256(msgspec.json.encode(head, order="sorted"))
    for item in items:
        # Causes are left out: they are in the language of the request.
        hasher.update(msgspec.json.encode(item if isinstance(item, Entry) else item.content))
    return hasher.digest()


def _too_many_rows() -> TooLarge:
    return TooLarge(_("The collective is over the limit of 100,000 rows."))


def _rows(name: str, raw: msgspec.Raw) -> Rows:
    try:
        rows = msgspec.json.decode(raw, type=list[msgspec.Raw])
    except msgspec.ValidationError:
        rows = []
    if not rows:
        raise Invalid(name, _("Send a list of one row or more."))
    if len(rows) > MAX_ROWS:
        raise _too_many_rows()
    return rows


def _read(rows: Rows, read: Callable[[int, Any], Entry]) -> Iterator[Item]:
    for number, raw in enumerate(rows, 1):
        request = None
        try:
            refuse_past(len(raw), megabytes=1)
            request = decode(raw)
            yield read(number, request)
        except Repeated as refusal:
            # Without its amount, the refused row cannot be uploaded again unread.
            written = flat(msgspec.json.decode(raw))
            written.pop("amount", None)
            yield SetAside(number, Cause.INVALID, refusal.errors, written)
        except Refusal as refusal:
            yield SetAside(
                number, Cause.INVALID, getattr(refusal, "errors", {"body": str(refusal)}), flat(request)
            )


def _holder(number: int, row: Any, kind: str, event: str, terms: dict[str, Any]) -> Entry:
    """Return the holder's entry, whose `absorbed_upm` is their holding until the shares are known."""
    if not isinstance(row, dict):
        raise Invalid("body", _("This must be an object."))
    units, reference = row.get("units_upm"), row.get("reference")
    if type(units) is not int or not 0 < units <= BIGINT_MAX:
        raise Invalid("units_upm", _("This must be a whole number of millionths, above zero."))
    if row.keys() - {"reference", "units_upm", "holder", "account"}:
        raise Invalid("body", _("A holder has only these fields: reference, units_upm, holder, account."))
    if isinstance(reference, str) and reference.strip():
        # Of the event and not of the collective, so that no second collective serves a holder again.
        reference = f"{event}/{reference.strip()}"
    request = {
        "reference": reference,
        "category": kind,
        "amount": "0.01",
        "payment_date": terms.get("payment_date"),
        "merchant": row.get("holder"),
        "account": row.get("account"),
    }
    try:
        return Entry(number, msgspec.structs.replace(read_order(request), amount=0), units)
    except Invalid as invalid:
        invalid.errors = {name.replace("merchant", "holder"): why for name, why in invalid.errors.items()}
        raise


def _with_share(entry: Entry, share: shares.Share) -> Item:
    order = msgspec.structs.replace(entry.order, amount=share.amount)
    entry = Entry(entry.row, order, share.absorbed_upm, share.granted_upm)
    if share.amount > money.MAX_CENTAVOS:
        return entry.set_aside(
            Cause.INVALID, "units_upm", _("The amount due is more than one payment takes.")
        )
    if not share.amount and order.category == Kind.DISTRIBUTION:
        return entry.set_aside(Cause.NOTHING_DUE, "units_upm", Cause.NOTHING_DUE.label)
    return entry
