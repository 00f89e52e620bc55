import pytest

from operations.rail import attestations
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
