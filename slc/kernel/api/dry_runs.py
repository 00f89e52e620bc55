from typing import Any

from django.utils.translation import gettext as _
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.serializers import BooleanField

from slc.kernel.api.parsers import peek
from slc.kernel.errors import Invalid


class NoFalseDryRun(BasePermission):
    """Refuses a write that asks for a `dry_run`, unless the view `has_dry_run`. To ignore it would pay."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if request.method in SAFE_METHODS or getattr(view, "has_dry_run", False):
            return True
        asked = request.query_params.getlist("dry_run") if request.META.get("QUERY_STRING") else []
        # A view that `refuses_unknown_fields` on creation is spared a second decoding.
        strict = getattr(view, "refuses_unknown_fields", False) and view.action == "create"
        if not strict and (sent := peek(request, single=["dry_run"]).get("dry_run")) is not None:
            asked = [*asked, str(sent)]
        if {value.lower() for value in asked} - BooleanField.FALSE_VALUES:
            raise Invalid("dry_run", _("This route has no dry run, so nothing was done."))
        return True
