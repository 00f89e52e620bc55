from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from slc.kernel.access import actors
from slc.kernel.access.models import ApiKey


class BearerKeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, ApiKey] | None:
        # Not through `request.headers`, which would parse all the others too.
        scheme, _space, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        try:
            key: Any = ApiKey.objects.get_from_key(token.strip().replace("\0", "?"))
        except ApiKey.DoesNotExist:
            raise AuthenticationFailed(_("This API key is unknown or revoked.")) from None
        if key.has_expired:
            raise AuthenticationFailed(_("This API key has expired."))
        return AnonymousUser(), key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def required_scopes(view: Any, method: str) -> tuple[str, ...]:
    """Return the scopes of which a request needs one. A view that names none lets nobody in."""
    scopes = getattr(view, "read_scope" if method in SAFE_METHODS else "write_scope", ())
    return (scopes,) if isinstance(scopes, str) else tuple(scopes)


class HasScope(BasePermission):
    """Views name a `read_scope` and a `write_scope`: each one scope, or a tuple of which any will do."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if request.auth is None:
            return False
        method = request.method or ""
        # A method that the route lacks gets its 405.
        if hasattr(view, method.lower()):
            actors.of(request).require(*required_scopes(view, method))
        return True
