"""Where the settings come from. A value that cannot be read stops the start, and its variable is named."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

import environ
from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")

AN_ADDRESS = "an address. In its password, write # as %23, / as %2F and ? as %3F"

_FLAGS = {
    **dict.fromkeys(["true", "1", "t", "yes", "y", "on", "ok", "enabled", "sim", "s", "verdadeiro"], True),
    **dict.fromkeys(["false", "0", "f", "no", "n", "off", "disabled", "nao", "não", "falso"], False),
    **dict.fromkeys(["", "none", "null"], False),
}
# What a shell would have expanded. Taken as it stands, it would be a secret that anyone can guess.
_REFERENCE = re.compile(r"\$+([A-Z_][A-Z0-9_]*|\{.*\}|\(.*\))")


class Env(environ.Env):
    """django-environ alone reads an unknown word as false, `500ms` as 500, and `$ecret` as empty."""

    def __init__(self) -> None:
        super().__init__()
        self.asked: set[str] = set()

    def get_value(self, var: str, cast: Any = None, *args: Any, **kwargs: Any) -> Any:
        self.asked.add(var)
        text = self.ENVIRON.get(var, "")
        if text.startswith("$") and text.lstrip("$") not in self.ENVIRON and not _REFERENCE.fullmatch(text):
            return self.parse_value(text, cast)
        return super().get_value(var, cast, *args, **kwargs)

    def read(self, name: str, parse: Callable[[str], T], expected: str, *, default: Any = None) -> T:
        """Parse a variable, or its default if it is blank. The error never quotes what may be a secret."""
        text = self.str(name) if default is None else self.str(name, default="").strip() or str(default)
        try:
            return parse(text)
        except (ValueError, ArithmeticError):
            raise ImproperlyConfigured(f"{name} must be {expected}.") from None

    def flag(self, name: str, *, default: bool) -> bool:
        word = _bare(self.str(name, default=str(default)))
        return _FLAGS[word] if word in _FLAGS else bool(self.read(name, int, "true or false"))

    def whole(self, name: str, *, default: int, least: int = 0) -> int:
        parse = only(int, lambda number: number >= least)
        return self.read(name, parse, f"a whole number from {least} up, in digits alone", default=default)

    def seconds(self, name: str, *, default: float) -> float:
        def parse(text: str) -> float:
            return float(re.sub(r"\s*s[a-z]*$", "", _bare(text)).replace(",", "."))

        return self.read(name, only(parse, lambda number: number > 0), "in seconds, above 0", default=default)

    def choice(self, name: str, among: Collection[T], *, default: T) -> T:
        spelt = {str(one).lower(): one for one in among}
        word = only(str.lower, spelt.__contains__)
        return spelt[self.read(name, word, f"one of: {', '.join(map(str, among))}", default=default)]

    def entries(self, name: str, *, separators: str = ",") -> list[str]:
        parts = re.split(f"[{separators}]", self.str(name, default=""))
        return [part.strip() for part in parts if part.strip()]

    def credential(self, name: str, *, required: bool = False) -> str:
        """What goes in a header. The HTTP library would quote a line break in its error, with the rest."""
        parse = only(str.strip, lambda text: text.isascii() and text.isprintable())
        return self.read(name, parse, "one line of ASCII", default=None if required else "")


def _bare(text: str) -> str:
    """Without the comment that systemd, and the quotes that Docker, leave in a value."""
    return text.partition("#")[0].strip().strip("\"'").lower()


def only(parse: Callable[[str], T], is_valid: Callable[[T], object]) -> Callable[[str], T]:
    def checked(text: str) -> T:
        if not is_valid(value := parse(text)):
            raise ValueError
        return value

    return checked


env = Env()

PACKAGE_DIR = Path(__file__).resolve().parent.parent
# A wheel carries `templates/` and `static/` inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
