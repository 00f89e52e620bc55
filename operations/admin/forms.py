import uuid
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from operations import orders
from operations.choices import AccountType, Category, Nature, Reason
from slc.kernel import money
from slc.kernel.admin.forms import AmountField, CommandForm
from slc.nuclea.codes import SCHEMES

BLANK = [("", "—")]


def _new_reference() -> str:
    """Made when a form is shown, so that sending it twice does its work once."""
    return f"staff-{uuid.uuid4().hex[:12]}"


class CodeForm(CommandForm):
    reason = forms.ChoiceField(label=_("Reason"), choices=BLANK + Reason.choices)


class MeasureForm(CodeForm):
    note = forms.CharField(label=_("Note"), max_length=1000, required=False)


class BlockForm(MeasureForm):
    document = forms.CharField(label=_("CPF or CNPJ"))
    field_order = ["document"]

    def clean_document(self) -> str:
        try:
            return orders.read_document(self.cleaned_data["document"])
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class EvidenceForm(CommandForm):
    evidence = forms.CharField(
        label=_("Evidence"),
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Who at Núclea said so, when, and under which ticket."),
    )


class CorrectionForm(CodeForm):
    nature = forms.ChoiceField(
        label=_("Nature"),
        choices=BLANK + [pair for pair in Nature.choices if pair[0] != Nature.REGULARISATION],
    )
    amount = AmountField(label=_("Amount"), required=False, help_text=_("Only for a partial offset."))
    reference = forms.CharField(initial=_new_reference, required=False, widget=forms.HiddenInput)
    field_order = ["nature", "amount"]


class SettlementForm(CommandForm):
    paid = forms.TypedChoiceField(
        label=_("Outcome"),
        choices=[("1", _("It was settled")), ("0", _("It failed"))],
        coerce=lambda one: one == "1",
    )


class AccountForm(CommandForm):
    """Its fields are checked by `operations.orders`, whose errors come back under the same names."""

    account_ispb = forms.CharField(label=_("Bank (ISPB)"), required=False)
    account_branch = forms.CharField(label=_("Branch"), required=False)
    account_number = forms.CharField(label=_("Account"), required=False, help_text=_("With its check digit."))
    account_type = forms.ChoiceField(label=_("Account type"), choices=AccountType.choices)


class ReissueForm(AccountForm):
    payment_date = forms.DateField(
        label=_("Payment date"), required=False, help_text=_("Empty for the earliest.")
    )


class OrderForm(ReissueForm):
    reference = forms.CharField(label=_("Reference"), initial=_new_reference)
    category = forms.ChoiceField(
        label=_("Category"), choices=[pair for pair in Category.choices if pair[0] in orders.REQUESTABLE]
    )
    amount = AmountField(label=_("Amount"))
    scheme = forms.ChoiceField(
        label=_("Scheme"),
        required=False,
        choices=BLANK + [(code, f"{code} {name}") for code, name in sorted(SCHEMES.items())],
    )
    merchant_document = forms.CharField(label=_("CPF or CNPJ"))
    merchant_name = forms.CharField(label=_("Merchant"))
    merchant_code = forms.CharField(label=_("Merchant code"), required=False)
    hold = forms.BooleanField(label=_("Hold it until someone validates it"), required=False)
    field_order = [
        *("reference", "category", "amount", "payment_date", "scheme"),
        *("merchant_document", "merchant_name", "merchant_code"),
    ]


def as_request(data: dict[str, Any]) -> dict[str, Any]:
    """Return a form's flat values as the API's nested request."""
    request: dict[str, Any] = {}
    for name, value in data.items():
        group, _underscore, field = name.partition("_")
        if group in ("merchant", "account"):
            request.setdefault(group, {})[field] = value
        elif name == "amount":
            request[name] = money.plain(value)
        else:
            request[name] = value.isoformat() if hasattr(value, "isoformat") else value
    # The type always has a value, so it does not show that an account was typed.
    if not any(request["account"][field] for field in ("ispb", "branch", "number")):
        del request["account"]
    return request
