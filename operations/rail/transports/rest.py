"""Núclea's REST API."""

import ssl
from functools import cache

import httpx
from django.conf import settings

from operations.rail.models import File
from operations.rail.transports.base import NeverLeft, Reply, TransportError
from slc.nuclea import jws, rest
from slc.nuclea.products import PRODUCTS

TIMEOUT = httpx.Timeout(30, connect=5)


@cache
def _tls(roots: str, client_certificate: str) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=roots or None)
    if client_certificate:
        context.load_cert_chain(client_certificate)
    return context


class Rest:
    def send(self, file: File) -> Reply:
        return self.call("POST", PRODUCTS[file.category].rest_route, bytes(file.content), file.signature)

    def holds(self, file: File) -> bool:
        return False

    def call(self, method: str, route: str, body: bytes, signature: str) -> Reply:
        """Return Núclea's own answer. A gateway's error says nothing of the request, so it raises."""
        if not settings.SLC_NUCLEA_URL:
            raise NeverLeft("SLC_NUCLEA_URL is not set.")
        try:
            tls = _tls(settings.SLC_NUCLEA_CA_BUNDLE, settings.SLC_NUCLEA_CLIENT_CERT)
        except OSError as error:
            raise NeverLeft(f"The TLS files cannot be read: {error}") from error
        headers = {"Content-Type": rest.CONTENT_TYPE, jws.HTTP_HEADER: signature}
        try:
            url = httpx.URL(settings.SLC_NUCLEA_URL.rstrip("/") + route)
        except httpx.InvalidURL as error:
            raise NeverLeft(f"SLC_NUCLEA_URL cannot be read: {error}") from error
        try:
            # A connection of its own, so that a failure to connect proves that nothing was sent.
            answer = httpx.request(method, url, content=body, headers=headers, verify=tls, timeout=TIMEOUT)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol) as error:
            raise NeverLeft(f"{type(error).__name__}: {error}") from error
        # From here on, an invalid address is a redirect's, which comes after the request has left.
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise TransportError(f"{type(error).__name__}: {error}") from error
        if answer.status_code >= 500 or answer.status_code in (408, 429) or answer.is_redirect:
            raise TransportError(f"HTTP {answer.status_code}")
        return Reply(answer.status_code, answer.content, answer.headers.get(jws.HTTP_HEADER, ""))
