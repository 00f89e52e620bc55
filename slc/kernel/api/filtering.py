from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from django.http import QueryDict
from django_filters import BooleanFilter
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework import serializers
from rest_framework.request import Request

from slc.kernel.api.fields import misnamed
from slc.kernel.api.parsers import one_value_each
from slc.kernel.errors import Invalid


class FilterBackend(DjangoFilterBackend):
    """Refuses what django-filter would drop: a misspelt name, a second value, a yes-or-no that is neither."""

    def get_filterset(self, request: Request, queryset: Any, view: Any) -> Any:
        filterset = super().get_filterset(request, queryset, view)
        if filterset is not None:
            check_filters(request.query_params, filterset.filters)
            for name, declared in filterset.filters.items():
                if isinstance(declared, BooleanFilter) and name in filterset.data:
                    filterset.data = filterset.data.copy()
                    filterset.data[name] = _flag(name, filterset.data[name])
        return filterset


def check_filters(query: QueryDict, known: Collection[str]) -> None:
    """A name that is near no filter is ignored, as clients add their own to defeat caches."""
    one_value_each(query, among=known)
    absent = [name for name in known if name not in query]
    for name in query:
        if name not in known and (near := get_close_matches(name[:50].lower(), absent, n=1, cutoff=0.8)):
            raise misnamed(name, near[0])


def _flag(name: str, text: str) -> bool | None:
    # As a client spells a value that it does not have.
    if text.lower() in ("", "null", "none", "undefined"):
        return None
    try:
        return serializers.BooleanField().to_internal_value(text)
    except serializers.ValidationError as error:
        raise Invalid(name, " ".join(map(str, error.detail))) from None
