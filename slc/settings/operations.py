"""The life of an operation."""

import re
from decimal import Decimal

import environ

from slc.settings.core import SECRET_KEY
from slc.settings.environment import env


def _amount(text: str) -> Decimal:
    # In Brazil, 50.000 is fifty thousand.
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text) or not Decimal(text).is_finite():
        raise ValueError
    return Decimal(text)


# An operation over this amount waits for a second person.
SLC_APPROVAL_LIMIT = env.read(
    "SLC_APPROVAL_LIMIT",
    _amount,
    "an amount such as 50000.00, with no thousands separator",
    default="1000000.00",
)
# Keys the opaque merchant references in events. Set it, so that they outlive a change of SECRET_KEY.
SLC_REFERENCE_KEY = env.str("SLC_REFERENCE_KEY", default="")
# A leading `$` is left to django-environ's own rule: any other reading would change every reference.
if environ.Env().get_value("SLC_REFERENCE_KEY", cast=str, default=False) is False:
    SLC_REFERENCE_KEY = SECRET_KEY
