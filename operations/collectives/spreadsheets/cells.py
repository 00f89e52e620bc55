"""One cell, as people type it and as Excel rewrites it, turned into what the API takes.

Each reader takes a cell that is not empty, and raises ValueError with the cause when it would have to guess.
What it does not recognise it passes on unchanged, for the API's own checks to refuse.
"""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from django.utils.translation import gettext as _
from stdnum.br import cnpj, cpf

from operations.collectives.spreadsheets.columns import MAX_COLUMNS, key
from slc.nuclea import codes


@dataclass(frozen=True)
class Failed:
    """A formula's error, such as #N/A."""

    code: str

    def __str__(self) -> str:
        return self.code


Cell = str | int | float | bool | date | time | timedelta | Failed

# A spreadsheet keeps 15 digits of a number, and zeroes the rest.
_EXACT_BELOW = 10**15
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]+[Ee]\+?|[Ee]\+)[0-9]+")
_ERRORS = re.compile(r"#(?:N/[AD]|REF!|VALOR!|VALUE!|NOME\?|NAME\?|DIV/0!|N[UÚ]M!|NULL!|NULO!|#+)")
_WHOLE = re.compile(r"([0-9]+)[.,]00?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*")
_PLAIN_AMOUNT = re.compile(r"[0-9]+[.,][0-9]{2}")
# A CPF or a CNPJ, which may have letters or have lost its leading zeros.
_DOCUMENT = re.compile(r"(?:[0-9A-Z][./-]?){7,12}[0-9]{2}")
_CURRENCY = re.compile(r"^(?:R\$|BRL)\s*|\s*(?:R\$|BRL)$", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?P<units>[0-9]*|[1-9][0-9]{0,2}(?P<group>[.,'’\s])[0-9]{3}(?:(?P=group)[0-9]{3})*)"
    r"(?:(?!(?P=group))[.,](?P<cents>[0-9]{1,2})0*)?"
)

_CATEGORIES = {"credito": "CREDIT", "debito": "DEBIT", "antecipacao": "ANTICIPATION", "ajuste": "ADJUSTMENT"}
_ACCOUNT_TYPES = {
    spelling: code
    for code, more in {
        "CC": "corrente current checking",
        "CD": "deposito deposit",
        "PG": "pagamento payment",
        "PP": "poupanca savings",
    }.items()
    for word in more.split()
    for spelling in (code.lower(), word, f"conta{word}", f"{word}account")
}
_FLAGS = dict.fromkeys(["sim", "s", "verdadeiro", "yes", "y", "true", "1", "x"], True)
_FLAGS |= dict.fromkeys(["nao", "n", "falso", "no", "false", "0"], False)


def text(cell: Cell) -> str:
    if isinstance(cell, str):
        if cell[0] in "#='":
            cell = _unwrapped(cell)
        return cell if cell.isascii() else unicodedata.normalize("NFC", cell)
    if isinstance(cell, Failed):
        raise _failed(cell.code)
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        raise ValueError(_("The spreadsheet holds this as a date or a truth value. Enter it again as text."))
    if not abs(cell) < _EXACT_BELOW:
        raise _digits_lost()
    return f"{cell:.15g}"


def identifier(cell: Cell) -> str:
    value = text(cell)
    if _SCIENTIFIC.fullmatch(value):
        raise _digits_lost()
    return value


def digits(cell: Cell, *, width: int) -> str:
    """Return a code of that many digits, with the leading zeros that a spreadsheet drops."""
    value = _number(cell)
    return value.zfill(width) if value.isdecimal() else value


def document(cell: Cell) -> str:
    value = _number(cell)
    if not value.isdecimal():
        return value
    if len(value) > 11:
        # No CNPJ has the branch 0000: this is `1,12223E+13`, opened and saved again.
        if value.endswith("000000"):
            raise _digits_lost()
        return value.zfill(14)
    whole_cpf, branch = len(value) == 11, value[-6:-2]
    # One CPF in a hundred passes for a CNPJ, so a whole one is doubted only if it also looks like one.
    if (whole_cpf and not branch.startswith("00")) or not cnpj.is_valid(value.zfill(14)):
        return value.zfill(11)
    if not cpf.is_valid(value.zfill(11)):
        return value.zfill(14)
    if whole_cpf and branch != "0001":
        return value
    raise ValueError(_("Without its leading zeros this may be a CPF or a CNPJ. Write it with punctuation."))


def account_number(cell: Cell) -> str:
    value = identifier(cell).lstrip("'")
    if _WHOLE.fullmatch(value):
        raise ValueError(_("This ends in a decimal zero or a check digit. Write a check digit after a dash."))
    return value


def amount(cell: Cell) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        # At the 15 digits that a spreadsheet shows, 0.1 + 0.2 is 0.3.
        number = Decimal(text(cell))
        if number != round(number, 2):
            raise ValueError(_("%(value)s has fractions of a centavo. Round it.") % {"value": number})
        return f"{number:.2f}"
    value = text(cell)
    if _PLAIN_AMOUNT.fullmatch(value):
        return value.replace(",", ".")
    value = _CURRENCY.sub("", value)
    if len(value) < 8 and _GROUPED.fullmatch(value):
        message = _(
            "%(value)s can be read as thousands or as decimals. Write it with its two centavo digits."
        )
        raise ValueError(message % {"value": value})
    match = _AMOUNT.fullmatch(value)
    if match is None or not value:
        raise ValueError(_("Write an amount above zero, in reais and centavos, such as 1.234,56."))
    return f"{re.sub('[^0-9]', '', match['units']) or 0}.{(match['cents'] or '').ljust(2, '0')}"


@lru_cache(maxsize=256, typed=True)
def category(cell: Cell) -> str:
    value = text(cell)
    return _CATEGORIES.get(key(value), value.upper())


@lru_cache(maxsize=256, typed=True)
def scheme(cell: Cell) -> str:
    return digits(cell, width=3)


def scheme_named(name: str, category: str) -> str:
    """Return the code of the category's one scheme of that name, such as Visa."""
    known = codes.SCHEMES_BY_PRODUCT.get(category, codes.SCHEMES)
    found = [code for code, known_name in known.items() if key(known_name) == key(name)]
    if len(found) > 1:
        raise ValueError(_("Several schemes have this name. Write %(codes)s.") % {"codes": " / ".join(found)})
    return found[0] if found else name


@lru_cache(maxsize=256, typed=True)
def account_type(cell: Cell) -> str:
    value = text(cell)
    return _ACCOUNT_TYPES.get(key(value), value)


def flag(cell: Cell) -> bool:
    answer = cell if isinstance(cell, bool) else _FLAGS.get(key(text(cell)))
    if answer is None:
        raise ValueError(_("Write yes or no."))
    return answer


def suggest_a_payment(line: list[str]) -> bool:
    """Tell whether, in any order, these have two of a category, a document and an amount with centavos."""
    values = [value.strip() for value in line[:MAX_COLUMNS] if 2 < len(value) < 40]
    amounts = (_AMOUNT.fullmatch(_CURRENCY.sub("", value)) for value in values)
    signs = [
        any(_DOCUMENT.fullmatch(value) for value in values),
        any(found and found["cents"] for found in amounts),
    ]
    return all(signs) or (any(signs) and any(_is_category(value) for value in values))


def _is_category(value: str) -> bool:
    return value.upper() in _CATEGORIES.values() or key(value) in _CATEGORIES


def _number(cell: Cell) -> str:
    value = text(cell)
    if value.isdecimal():
        return value
    value = identifier(cell).lstrip("'")
    if whole := _WHOLE.fullmatch(value):
        return whole[1]
    return re.sub("[.,]", "", value) if _GROUPED.fullmatch(value) else value


def _unwrapped(value: str) -> str:
    """Undo the two ways of keeping a cell as text: `="0001"`, and an apostrophe before a formula's sign."""
    if _ERRORS.fullmatch(value):
        raise _failed(value)
    if len(value) > 2 and value.startswith('="') and value.endswith('"'):
        return value[2:-1]
    return value[1:] if value.startswith(("'=", "'+", "'-", "'@")) else value


def _failed(code: str) -> ValueError:
    return ValueError(_("The cell holds the spreadsheet's error %(code)s.") % {"code": code[:20]})


def _digits_lost() -> ValueError:
    return ValueError(
        _("The spreadsheet turned this into scientific notation and lost digits. Enter it again as text.")
    )


def shown(cell: Cell) -> str:
    """Return a cell as text that would be read in the same way."""
    if isinstance(cell, datetime):
        return cell.date().isoformat()
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return f"{cell:.15g}"
    return str(cell)
