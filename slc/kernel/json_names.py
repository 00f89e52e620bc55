"""Refuses two values for one name in a JSON object. A decoder would keep the last and say nothing."""

import json
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from slc.kernel.errors import Invalid, printable


class Repeated(Invalid):
    """An object gives one name two values."""

    def __init__(self, field: str, name: str) -> None:
        self.name = name
        message = _("“%(name)s” is written twice in one object. Keep one.")
        super().__init__(field, message % {"name": printable(name, 40)})


def once_each(pairs: Iterable[tuple[str, Any]], field: str = "body") -> dict[str, Any]:
    """Return an object's members, or raise Repeated. The same value twice leaves no doubt."""
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in values and values[name] != value:
            raise Repeated(field, name)
        values[name] = value
    return values


_CHECKER = json.JSONDecoder(object_pairs_hook=once_each)


def refuse_repeats(body: bytes) -> None:
    """Check every object of a document that is known to be JSON."""
    _CHECKER.decode(str(body, "utf-8"))
