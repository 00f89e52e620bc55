from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from slc.kernel import money
from slc.kernel.errors import Invalid, printable


def misnamed(name: str, meant: str) -> Invalid:
    return Invalid(
        printable(name, 50), _("There is no such field. Did you mean `%(name)s`?") % {"name": meant}
    )


@extend_schema_field({"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,2})?$", "example": "150.25"})
class AmountField(serializers.Field):
    """Centavos, as a string with two decimals. On input it must be above zero unless `signed`."""

    def __init__(self, *, signed: bool = False, **options: Any) -> None:
        self.parse = money.parse_signed if signed else money.parse
        super().__init__(**options)

    def to_representation(self, value: int) -> str:
        return money.plain(int(value))

    def to_internal_value(self, data: Any) -> int:
        if not isinstance(data, str):
            raise serializers.ValidationError(_("Send the amount as a string."))
        try:
            return self.parse(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


class CodeField(serializers.ChoiceField):
    """One code of a closed list. Its error gives the list."""

    def fail(self, key: str, **kwargs: Any) -> Any:
        codes = ", ".join(map(str, self.choices))
        raise serializers.ValidationError(_("Use one of these codes: %(codes)s.") % {"codes": codes})
