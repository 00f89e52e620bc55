import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from operations.admin.forms import BLANK, EvidenceForm
from operations.rail import answers, arrivals, attestations
from operations.rail.admin.cells import explained
from operations.rail.models import Attestation, TransportName
from operations.rail.models.windows import PRODUCTS
from slc.kernel.admin.forms import CommandForm, ReasonForm


def _failure_codes() -> list[tuple[str, str]]:
    return BLANK + [(code, explained(code)) for code in answers.FAILURE_CODES]


class FailureForm(CommandForm):
    code = forms.ChoiceField(label=_("Failure code"), choices=_failure_codes)


class ProductForm(ReasonForm):
    category = forms.ChoiceField(label=_("Product"), choices=PRODUCTS)
    field_order = ["category", "cutoff"]


class ExtensionForm(ProductForm):
    cutoff = forms.TimeField(label=_("New cutoff"), help_text=_("Only an hour that Núclea has granted."))


class TransportForm(ReasonForm):
    transport = forms.ChoiceField(label=_("Transport"), choices=TransportName.choices)
    field_order = ["transport"]


class UploadForm(CommandForm):
    file = forms.FileField(
        label=_("File"),
        allow_empty_file=True,
        help_text=_("As Núclea sealed it, in its envelope."),
    )

    def clean_file(self) -> tuple[str, bytes]:
        upload = self.cleaned_data["file"]
        if upload.size > arrivals.MAX_MEGABYTES * 2**20:
            message = _("The file is over the limit of %(limit)s MB.")
            raise forms.ValidationError(message % {"limit": arrivals.MAX_MEGABYTES})
        return upload.name, upload.read()


class OutcomeForm(EvidenceForm):
    outcome = forms.ChoiceField(label=_("What Núclea said"), choices=BLANK + Attestation.Outcome.choices)
    receipt = forms.RegexField(
        r"\A[0-9]{20}\Z",
        label=_("Núclea's control number"),
        required=False,
        help_text=_("REST only: numCtrlCip."),
    )
    nuliquids = forms.CharField(
        label=_("NUliquids"),
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Only if its RET is lost: a control number and its NUliquid on each line."),
    )
    dropped = forms.BooleanField(
        label=_("Núclea had this file, and has told me since that it dropped it"), required=False
    )
    field_order = ["outcome", "dropped", "evidence"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not (self.subject and attestations.was_seen(self.subject)):
            del self.fields["dropped"]

    def clean(self) -> dict[str, Any]:
        # The receipt may have come during the call to Núclea, or while this page was open.
        data = self.cleaned_data
        if not data.pop("dropped", True) and data.get("outcome") == Attestation.Outcome.NOT_RECEIVED:
            self.add_error("dropped", _("The file's page shows that it reached Núclea. Ask again."))
        return data

    def clean_nuliquids(self) -> dict[str, str]:
        pairs: dict[str, str] = {}
        for number, line in enumerate(self.cleaned_data["nuliquids"].splitlines(), 1):
            if pair := re.fullmatch(r"\W*([0-9]{20})\W+([0-9]{21})\W*", line):
                if pairs.setdefault(pair[1], pair[2]) != pair[2]:
                    message = _("Line %(line)s gives a second NUliquid to a control number.")
                    raise forms.ValidationError(message % {"line": number})
            elif line.strip():
                message = _("Line %(line)s is not a 20-digit control number and a 21-digit NUliquid.")
                raise forms.ValidationError(message % {"line": number})
        return pairs
