from typing import Any

from django.utils.translation import gettext as _
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.serializers import BooleanField

from slc.kernel.errors import Invalid


class NoFalseDryRun(BasePermission):
    """Refuses a write with `?dry_run`, unless the view `has_dry_run`. To ignore it would pay."""

    def has_permission(self, request: Request, view: Any) -> bool:
        writes = request.method not in SAFE_METHODS and not getattr(view, "has_dry_run", False)
        if writes and request.META.get("QUERY_STRING"):
            asked = {value.lower() for value in request.query_params.getlist("dry_run")}
            if asked - BooleanField.FALSE_VALUES:
                raise Invalid("dry_run", _("This route has no dry run, so nothing was done."))
        return True
