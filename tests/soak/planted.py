"""Mistakes, patched into the product, that the soak must catch."""

from typing import NamedTuple
from unittest.mock import patch

from operations.rail import arrivals, outcomes, transmission
from operations.rail.models import File, Offer
from slc.kernel.access.actors import NUCLEA
from tests.soak.day import Days
from tests.soak.lying_day import LyingDays


class Planted(NamedTuple):
    owner: object
    name: str
    mistake: object
    # How the line of the check that must catch it begins.
    harm: str
    # Where CI starts to look, to save time. A change in the product may move the catch to a later seed.
    first_seed: int = 0
    days: type = Days

    def in_place(self):
        return patch.object(self.owner, self.name, self.mistake)

    def is_caught_by(self, played):
        return any(fault.startswith(self.harm) for fault in played.faults)


def _rebuild(file, transport, *, actor, now, begin_offer=transmission.begin_offer):
    if file.state == File.State.SENDING:
        return outcomes.void(file, actor=actor, now=now)
    return begin_offer(file, transport, actor=actor, now=now)


def _acknowledge_first(path, now):
    content = path.read_bytes()
    path.unlink()
    arrivals.store(path.name, content, transport="directory", actor=NUCLEA, now=now)


def _take_any_refusal_as_definite(file, codes, *, now, number=None):
    file.offers.update(outcome=Offer.Outcome.REFUSED, codes=["ESLC0999"])
    outcomes.judge_refusals(file, now=now)


PLANTED = {
    "rebuild-after-unknown-outcome": Planted(transmission, "begin_offer", _rebuild, "paid twice", 13),
    "acknowledge-before-storing": Planted(arrivals, "_take", _acknowledge_first, "lost", 6),
    "refused-resend-is-definite": Planted(
        outcomes, "refuse_offer", _take_any_refusal_as_definite, "paid twice", 13
    ),
    "marked-payment-still-leaves": Planted(
        transmission, "may_repeat", lambda file: False, "paid twice, the second time", 40, LyingDays
    ),
    "contradiction-unnoticed": Planted(
        outcomes, "contradict", lambda ids, **context: None, "paid on a false word", 1, LyingDays
    ),
}
