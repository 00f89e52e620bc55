"""The forms of the legal team's commands."""

import json
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from cjur import configuring, reviews
from cjur.admin import differences
from cjur.classification.outcomes import Outcome
from cjur.families import Family
from cjur.models import Configuration
from slc.kernel.admin.forms import CommandForm
from slc.kernel.admin.panels import Panel

_RULE_HELP = _("The first rule that applies wins. A rule may name a “tribunal” (5, or 8.26) and “tipos”.")
_HELP = {
    Family.CODES: _("Each national code goes under one outcome, or among the other acts."),
    Family.PHRASES: _('Each rule is like {"comeca_com": "Pedido acolhido", "tipo": "PROCEDENTE"}.'),
    Family.RETENTION: _("For how many days the body of an event is kept."),
}


def as_typed(configuration: Configuration) -> str:
    indent = None if configuration.family == Family.CODES else 2
    return json.dumps(configuration.content, indent=indent, ensure_ascii=False)


class SharedWorkForm(CommandForm):
    """Asks again if a colleague changed the subject while the page was open.

    The service checks `seen` once more under its lock, for two confirmations in one instant.
    """

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def watch(self, current: object, warning: str) -> None:
        self.initial["seen"] = str(current)
        if self.data.get("seen", str(current)) != str(current):
            self.data = {**dict(self.data.items()), "seen": str(current)}
            self.add_error(None, warning)


class DecisionForm(SharedWorkForm):
    outcome = forms.ChoiceField(label=_("Outcome"), choices=Outcome.choices)
    note = forms.CharField(
        label=_("Reason"), max_length=500, help_text=_("It stays in the audit trail. Write no personal data.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["outcome"] = current = (self.subject.result or {}).get("tipo")
        if current:
            self.watch(current, reviews.changed_meanwhile(current))


class PublishForm(SharedWorkForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        current = configuring.in_force(self.subject.family).version
        self.watch(current, configuring.changed_meanwhile(current))

    def panels(self) -> list[Panel]:
        return [differences.panel(self.subject)]


class RollBackForm(CommandForm):
    def panels(self) -> list[Panel]:
        return [differences.panel(self.subject.replaced)] if self.subject.replaced else []


class DraftForm(CommandForm):
    proprietario = forms.CharField(label=_("Owner"), max_length=60)
    conteudo = forms.CharField(label=_("Content"), widget=forms.Textarea({"rows": 20}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(proprietario=self.subject.owner, conteudo=as_typed(self.subject))
        self.fields["conteudo"].help_text = _HELP.get(self.subject.family, _RULE_HELP)


class TableForm(CommandForm):
    file = forms.FileField(label=_("File"), help_text=_("CSV or XLSX, with code and parent_code or outcome."))
