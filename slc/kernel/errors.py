"""Refusals that services raise. The API answers them as problems, and the admin shows them."""

from collections.abc import Mapping

from django_stubs_ext import StrOrPromise


def printable(text: str, limit: int) -> str:
    """Escape what no page or database can hold, such as a NUL, and keep the accents."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text[:limit])


class Refusal(Exception):
    """A request that is not carried out, with a message for the person who made it."""

    status = 400

    def __init__(self, message: StrOrPromise) -> None:
        super().__init__(str(message))


class Invalid(Refusal):
    """Bad input. `errors` gives the cause for each field at fault."""

    def __init__(self, field: str, message: StrOrPromise, *, more: Mapping[str, str] | None = None) -> None:
        self.errors = {field: str(message), **(more or {})}
        super().__init__(" ".join(f"{name}: {cause}" for name, cause in self.errors.items()))


class Forbidden(Refusal):
    """This actor may not do it, though another could."""

    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    """The present state forbids it."""

    status = 409


class Gone(Refusal):
    status = 410


class TooLarge(Refusal):
    """Input past a limit, which the message names."""

    status = 413


class Unavailable(Refusal):
    """Work is paused. The same request may be sent again, after `retry_after` seconds."""

    status = 503
    retry_after = 60
