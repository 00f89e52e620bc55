from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from typing import IO, Any

import msgspec
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http.multipartparser import MultiPartParserError
from django.utils.translation import gettext as _
from rest_framework.parsers import BaseParser
from rest_framework.request import Request

from slc.kernel.errors import Invalid, TooLarge, printable
from slc.kernel.json_names import Repeated, once_each, refuse_repeats

MEGABYTE = 1024 * 1024
MAX_MEMBERS = 100


def refuse_past(size: int, *, megabytes: int) -> None:
    if size > megabytes * MEGABYTE:
        raise TooLarge(_("The body is over the limit of %(limit)s MB.") % {"limit": megabytes})


def declared_size(request: Any) -> int:
    length = str(request.META.get("CONTENT_LENGTH", ""))
    return int(length) if length.isdecimal() else 0


def decode(body: bytes, shape: Any = Any) -> Any:
    """Return the body's value, or raise Invalid."""
    with _valid_json():
        value = msgspec.json.decode(body, type=shape)
        # A shape may leave parts undecoded, and those are checked when their turn comes.
        if shape is Any:
            refuse_repeats(body)
        return value


def peek(request: Request, *, strict: bool = False, single: Container[str] = ()) -> dict[str, Any]:
    """Return the members of a small JSON body or form, for a route that takes any body, and leave it there.

    With `strict`, an object that cannot be read is refused, since it may hold what decides. So is a form
    that gives two values to a name in `single`.
    """
    try:
        found = decode(request.body) if 0 < declared_size(request) <= MEGABYTE else None
    except Repeated:
        raise
    except Invalid:
        if strict and request.body.lstrip(b"' \t\r\n").startswith(b"{"):
            raise
        found = None
        with suppress(BadRequest, MultiPartParserError, SuspiciousOperation):
            form = request._request.POST
            found = form.dict() | one_value_each(form, among=single)
    return found if isinstance(found, dict) else {}


class _Name:
    """Equal to no other, so that a name written twice stays twice."""

    def __init__(self, text: str) -> None:
        self.text = text


def members(body: bytes) -> dict[str, msgspec.Raw]:
    """Return the members of an object, each left as it was sent, or raise Invalid."""
    numbers = count(1)

    def name_of(_type: type, text: str) -> _Name:
        if next(numbers) > MAX_MEMBERS:
            raise TooLarge(_("The body is over the limit of %(limit)s fields.") % {"limit": MAX_MEMBERS})
        return _Name(text)

    with _valid_json():
        found = msgspec.json.decode(body, type=dict[_Name, msgspec.Raw], dec_hook=name_of)
    return once_each((name.text, raw) for name, raw in found.items())


def one_value_each(*forms: Any, among: Container[str] | None = None) -> dict[str, Any]:
    """Return the values of forms or queries, or raise Invalid. To keep the last would drop the others."""
    pairs = ((name, value) for form in forms for name in form for value in form.getlist(name))
    try:
        return once_each(pair for pair in pairs if among is None or pair[0] in among)
    except Repeated as repeated:
        message = _("This came with more than one value. Send one.")
        raise Invalid(printable(repeated.name, 50), message) from None


@contextmanager
def _valid_json() -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Invalid("body", _("This is not valid JSON: %(cause)s") % {"cause": error}) from None


class LimitedJSONParser(BaseParser):
    """Reads JSON of up to 1 MB, or the view's `max_megabytes`."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        context = parser_context or {}
        megabytes = getattr(context["view"], "max_megabytes", 1)
        refuse_past(declared_size(context["request"]), megabytes=megabytes)
        return decode(stream.read())
