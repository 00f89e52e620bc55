"""Puts movements on the review list. The caller holds the process's lock."""

from collections.abc import Sequence
from datetime import datetime

from cjur import alerts, captures, repeats, selectors
from cjur.classification.outcomes import Doubt
from cjur.models import Processing, Review
from cjur.policy import Policy
from slc.kernel.access.actors import SYSTEM
from slc.kernel.alerts.services import raise_alert
from slc.kernel.audit import trail


def add(processing: Processing, doubts: Sequence[Doubt], echo: str | None, *, now: datetime) -> bool:
    """Open an item and alert, unless staff were already asked this about a capture of the movement."""
    asked = Review.objects.filter(processing__in=captures.captures_of(processing), doubts=list(doubts))
    if asked.exclude(closed_by=SYSTEM.name).exists():
        return False
    item = {"doubts": doubts, "echo": echo or "", "opened_at": now, "closed_at": None, "closed_by": ""}
    Review.objects.update_or_create(processing=processing, defaults=item)
    pk = processing.pk
    raise_alert(alerts.REVIEW, pk, now=now, processing=pk, event=processing.event_id, doubts=doubts)
    return True


def add_stranded(overruled: Processing, policy: Policy, *, now: datetime) -> None:
    """List the publications that were taken for copies of a sentence which no longer stands as it did."""
    unlisted = repeats.movements_near(overruled).exclude(pk__in=selectors.open_reviews().values("processing"))
    for movement in unlisted.iterator():
        echo = _ruling_repeated_by(movement, policy)
        if not echo or repeats.is_known(movement, echo) or _was_withdrawn(movement):
            continue
        if add(movement, [Doubt.ORPHAN_ECHO], echo, now=now):
            event = overruled.event_id
            trail.record("processing.sent_to_review", movement, actor=SYSTEM, now=now, event=event)


def _ruling_repeated_by(movement: Processing, policy: Policy) -> str | None:
    if sentence := getattr(movement, "sentence", None):
        return sentence.outcome if sentence.from_gazette and sentence.repeats else None
    # What a publication quotes is stored only if it went to review.
    return policy.classify(movement).echo if movement.body else None


def _was_withdrawn(movement: Processing) -> bool:
    decided = captures.last_decision(movement)
    return decided is not None and not decided.is_sentence
