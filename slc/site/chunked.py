"""Bodies that come without a Content-Length, as chunked ones do. Django would read them as empty."""

from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.utils.translation import gettext as _

MEGABYTE = 1024 * 1024
PIECE_BYTES = 1 << 16


def measuring_bodies(application: WSGIApplication) -> WSGIApplication:
    """Read such a body first, no further than its route's limit, and give the application its length."""
    # These need Django set up.
    from cjur.webhook import MAX_CHECKED_BYTES
    from operations.collectives import requests
    from operations.collectives.spreadsheets import reading
    from slc.kernel.api.problems import problem_response

    limits = {"/api/v1/collectives/": requests.MAX_MEGABYTES, "/api/v1/imports/": reading.MAX_MEGABYTES}

    def measured(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # Only a server that marks the body's end can be read without a length.
        unmeasured = environ.get("wsgi.input_terminated") and not environ.get("CONTENT_LENGTH")
        if not unmeasured or environ["REQUEST_METHOD"] not in ("POST", "PUT", "PATCH"):
            return application(environ, start_response)
        megabytes = limits.get(environ["PATH_INFO"], 1)
        # A signed court event is read further, so that its refusal can be recorded.
        is_signed = environ["PATH_INFO"] == "/cjur/webhook/" and environ.get("HTTP_X_LSA_ASSINATURA")
        most_bytes = MAX_CHECKED_BYTES if is_signed else megabytes * MEGABYTE
        with SpooledTemporaryFile(MEGABYTE) as body:
            while piece := environ["wsgi.input"].read(PIECE_BYTES):
                body.write(piece)
                # A form takes a little more than its file. The route itself checks the exact limit.
                if body.tell() > most_bytes + PIECE_BYTES:
                    message = _("The body is over the limit of %(limit)s MB.") % {"limit": megabytes}
                    refusal = problem_response(413, message)
                    start_response(f"413 {refusal.reason_phrase}", list(refusal.items()))
                    return [refusal.content]
            environ |= {"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body}
            body.seek(0)
            return application(environ, start_response)

    return measured
