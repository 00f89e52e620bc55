"""Bodies as a server hands over chunked ones: the decoded bytes, and no length."""

import json
import time
from io import BytesIO

import pytest
from django.core.signals import request_started
from django.db import close_old_connections

from cjur import signing
from cjur.models import Delivery
from operations.models import Operation
from slc.kernel.access.actors import SYSTEM
from slc.kernel.access.roles import Scope
from slc.kernel.access.services import issue_key
from slc.site.wsgi import application
from tests.cjur.court import SECRET
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import order

MEGABYTE = 1024 * 1024


@pytest.fixture
def post(institution, clock, rf):
    token = issue_key("chunks", scopes=Scope.values, rate_limit=0, actor=SYSTEM, now=clock.now)

    def send(path, stream, **headers):
        headers["authorization"] = f"Bearer {token}"
        environ = rf.post(path, b"{}", "application/json", headers=headers).environ
        del environ["CONTENT_LENGTH"]
        statuses = []
        chunked = {**environ, "wsgi.input": stream, "wsgi.input_terminated": True}
        body = b"".join(application(chunked, lambda status, headers: statuses.append(status)))
        return int(statuses[0][:3]), json.loads(body)

    # As Django's test client does, or the test's transaction would be closed.
    request_started.disconnect(close_old_connections)
    yield send
    request_started.connect(close_old_connections)


def padded(request, size):
    return BytesIO(json.dumps(request).encode().ljust(size))


def test_an_operation_without_a_length_is_read(post):
    status, answer = post("/api/v1/operations/", padded(order(), MEGABYTE))
    assert (status, answer["reference"]) == (201, Operation.objects.get().reference)


@pytest.mark.parametrize("path", ["/api/v1/operations/", "/cjur/webhook/"])
@pytest.mark.parametrize("size", [MEGABYTE + 1, 8 * MEGABYTE])
def test_one_past_the_limit_is_refused_without_being_read_to_its_end(post, path, size):
    stream = padded(order(), size)
    status, answer = post(path, stream)
    assert status == 413 and "1 MB" in answer["detail"]
    assert stream.tell() < 2 * MEGABYTE and not Operation.objects.exists()


@pytest.mark.parametrize(("megabytes", "recorded"), [(2, 1), (16, 1), (20, 0)])
def test_a_signed_court_event_past_the_limit_is_recorded_as_one_with_a_length_is(
    post, court, megabytes, recorded
):
    stream, instant = padded(court.event(), megabytes * MEGABYTE), str(int(time.time()))
    headers = {
        "x-lsa-instante": instant,
        "x-lsa-assinatura": signing.sign(SECRET, instant, stream.getvalue()),
    }
    status, answer = post("/cjur/webhook/", stream, **headers)
    assert status == 413 and "1 MB" in answer["detail"] and stream.tell() < 17 * MEGABYTE
    assert Delivery.objects.count() == len(alerts("cjur.delivery_refused")) == recorded


def test_a_collective_has_its_own_limit(post):
    batch = {"reference": "chunks", "kind": "BATCH", "operations": [order()]}
    assert post("/api/v1/collectives/", padded(batch, 2 * MEGABYTE))[0] == 202
