from typing import Any

from django_filters import BooleanFilter
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework import serializers
from rest_framework.request import Request

from slc.kernel.errors import Invalid


class FilterBackend(DjangoFilterBackend):
    """Refuses a yes-or-no filter that is neither. django-filter would drop it, and list every row."""

    def get_filterset(self, request: Request, queryset: Any, view: Any) -> Any:
        filterset = super().get_filterset(request, queryset, view)
        if filterset is not None:
            for name, declared in filterset.filters.items():
                if isinstance(declared, BooleanFilter) and name in filterset.data:
                    filterset.data = filterset.data.copy()
                    filterset.data[name] = _flag(name, filterset.data[name])
        return filterset


def _flag(name: str, text: str) -> bool | None:
    # As a client spells a value that it does not have.
    if text.lower() in ("", "null", "none", "undefined"):
        return None
    try:
        return serializers.BooleanField().to_internal_value(text)
    except serializers.ValidationError as error:
        raise Invalid(name, " ".join(map(str, error.detail))) from None
