from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from slc.kernel.api.parsers import MEGABYTE, declared_size, refuse_past
from slc.kernel.api.problems import problem_response
from slc.kernel.errors import TooLarge

Handler = Callable[[HttpRequest], HttpResponse]

# The largest upload that any page takes is an import.
MAX_UPLOAD_MEGABYTES = 200

# Unfold's Alpine.js evaluates its attributes, and its themes are inline styles. No inline script runs.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def keep_method_on_redirect(get_response: Handler) -> Handler:
    """Send a write to HTTPS, or to its address with the final slash, by 308.

    After Django's 301 most clients drop the body and GET the address. The 200 of that list would tell
    them that a payment exists which was never made.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == HTTPStatus.MOVED_PERMANENTLY and request.method not in ("GET", "HEAD"):
            response.status_code = HTTPStatus.PERMANENT_REDIRECT
        return response

    return middleware


def own_host_only(get_response: Handler) -> Handler:
    """Tell browsers to load nothing from another host, and to send no form to one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        return response

    return middleware


def refuse_nul(get_response: Handler) -> Handler:
    """Refuse an address that holds a NUL character, which no PostgreSQL query can take."""

    def middleware(request: HttpRequest) -> HttpResponse:
        query = request.META.get("QUERY_STRING", "")
        if "\0" in request.path or "\0" in query or "%00" in query:
            return problem_response(400, _("The address holds a NUL character."))
        return get_response(request)

    return middleware


def limit_uploads(get_response: Handler) -> Handler:
    """Refuse an upload past the limit before Django copies it to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.content_type == "multipart/form-data":
            try:
                # The form around a file takes a little more, and the file itself is measured later.
                refuse_past(declared_size(request) - MEGABYTE, megabytes=MAX_UPLOAD_MEGABYTES)
            except TooLarge as refusal:
                return problem_response(refusal.status, str(refusal))
        return get_response(request)

    return middleware
