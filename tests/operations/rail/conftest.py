import httpx
import pytest

from operations.rail import attestations
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import outbound


@pytest.fixture
def propose(actor, clock):
    def make(outcome, **details):
        author = actor("operator", "approver")
        return attestations.propose(
            outbound()[0].pk, outcome=outcome, evidence="Ticket 1", **details, actor=author, now=clock.now
        )

    return make


@pytest.fixture
def approve(actor, clock):
    return lambda attestation: attestations.approve(attestation, actor=actor("approver"), now=clock.now)


@pytest.fixture
def send_unanswered(rail, submit, settings):
    """`send_unanswered()` has Núclea lose every delivery of a new file, and gives the files that alerted."""

    def send():
        rail.simulator.add_scenario("lose_file", 3)
        submit()
        rail.run()
        for _turn in range(2):
            rail.run(minutes=settings.SLC_SILENCE_MINUTES)
        return [alert["file"] for alert in alerts("file.unanswered")]

    return send


@pytest.fixture
def time_out(monkeypatch):
    """`time_out("word")` leaves unanswered each request that holds the word, and gives the list of them."""
    handle = httpx.HTTPTransport.handle_request

    def start(*words):
        unanswered = []

        def handle_or_not(transport, request):
            if any(word in f"{request.url} {request.content}" for word in words):
                unanswered.append(request)
                raise httpx.ReadTimeout("timed out")
            return handle(transport, request)

        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", handle_or_not)
        return unanswered

    return start
