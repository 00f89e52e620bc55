from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters

from cjur import process_numbers, selectors
from cjur.classification.outcomes import Outcome
from cjur.families import Family
from cjur.models import Processing, Reason, State
from slc.kernel.errors import Invalid


def checked_number(text: str) -> str:
    number = process_numbers.parse(text)
    if number is None:
        raise Invalid("cnj", _("A process number has 20 digits, and its check digits must match."))
    return number


class ProcessingFilter(filters.FilterSet):
    evento = filters.CharFilter("event_id", strip=False)
    estado = filters.ChoiceFilter("state", choices=State.choices)
    state = filters.ChoiceFilter("state", choices=State.choices, help_text="The same as `estado`.")
    tipo = filters.CharFilter("type")
    motivo = filters.ChoiceFilter("reason", choices=Reason.choices)
    cnj = filters.CharFilter(method="by_number")
    sentenca = filters.ChoiceFilter("sentence__outcome", choices=Outcome.choices)
    em_revisao = filters.BooleanFilter(method="by_review")
    desde = filters.DateFilter("received_at", lookup_expr="date__gte")
    ate = filters.DateFilter("received_at", lookup_expr="date__lte")

    def by_number(self, rows: QuerySet[Processing], name: str, value: str) -> QuerySet[Processing]:
        return rows.filter(cnj=checked_number(value))

    def by_review(self, rows: QuerySet[Processing], name: str, value: bool) -> QuerySet[Processing]:
        under_review = selectors.open_reviews().values("processing")
        return rows.filter(pk__in=under_review) if value else rows.exclude(pk__in=under_review)


class DeliveryFilter(filters.FilterSet):
    evento = filters.CharFilter("event_id", strip=False)
    resposta = filters.ChoiceFilter("status", choices=[(code, code) for code in (200, 202, 400, 409, 413)])


class ConfigurationFilter(filters.FilterSet):
    familia = filters.ChoiceFilter("family", choices=Family.choices)
    vigente = filters.BooleanFilter("in_force")
