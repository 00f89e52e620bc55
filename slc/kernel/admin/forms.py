"""Forms for commands, in the admin's look."""

import re
from typing import Any

from django import forms
from django.utils.formats import get_format, number_format
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from slc.kernel import money
from slc.kernel.admin.panels import Panel

_STYLED: dict[type[forms.Widget], type[forms.Widget]] = {
    forms.TextInput: widgets.UnfoldAdminTextInputWidget,
    forms.URLInput: widgets.UnfoldAdminTextInputWidget,
    forms.EmailInput: widgets.UnfoldAdminEmailInputWidget,
    forms.NumberInput: widgets.UnfoldAdminIntegerFieldWidget,
    forms.Textarea: widgets.UnfoldAdminTextareaWidget,
    forms.Select: widgets.UnfoldAdminSelectWidget,
    forms.SelectMultiple: widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    forms.CheckboxInput: widgets.UnfoldBooleanWidget,
}
_NATIVE = {forms.DateInput: "date", forms.TimeInput: "time", forms.DateTimeInput: "datetime-local"}


class CommandForm(forms.Form):
    """Declare plain Django fields; they get Unfold's widgets. `subject` is the record acted on."""

    def __init__(self, *args: Any, subject: Any = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.subject = subject
        for field in self.fields.values():
            plain = type(field.widget)
            if plain in _NATIVE:
                field.widget = widgets.UnfoldAdminTextInputWidget({"type": _NATIVE[plain]})
            elif plain in _STYLED:
                field.widget = _STYLED[plain](field.widget.attrs)
                if isinstance(field, forms.ChoiceField):
                    field.widget.choices = field.choices
            elif isinstance(field, forms.FileField):
                field.widget.attrs["class"] = "slc-file"
            field.widget.is_required = field.required

    def panels(self) -> list[Panel]:
        """Return the tables to read before confirming."""
        return []


class ReasonForm(CommandForm):
    reason = forms.CharField(label=_("Reason"), max_length=500)


class AmountField(forms.CharField):
    """Centavos, typed as the active language writes money. What could be read two ways is refused."""

    def __init__(self, *, signed: bool = False, **options: Any) -> None:
        self.parse = money.parse_signed if signed else money.parse
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return number_format(money.plain(value), decimal_pos=2) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        text = super().clean(value).replace("R$", "").replace(" ", "")
        if not text:
            return None
        group, point = (re.escape(get_format(name)) for name in ("THOUSAND_SEPARATOR", "DECIMAL_SEPARATOR"))
        grouped = re.fullmatch(rf"(-?\d{{1,3}}(?:{group}\d{{3}})+){point}(\d\d?)", text)
        text = f"{re.sub(group, '', grouped[1])}.{grouped[2]}" if grouped else text.replace(",", ".")
        try:
            return self.parse(text)
        except ValueError:
            example = number_format("1234.56", decimal_pos=2, force_grouping=True)
            message = _("Write an amount above zero, with its centavos, such as %(example)s.")
            raise forms.ValidationError(message % {"example": example}) from None
