"""Staff confirm or overrule a classification."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from cjur import alerts, captures, repeats, review_list, treatment
from cjur.classification.outcomes import Outcome
from cjur.models import Processing, Review
from cjur.policy import Policy
from cjur.processing import STEP, lock_with_its_process, save
from slc.kernel import ticks
from slc.kernel.access.actors import Actor
from slc.kernel.alerts.services import acknowledge, clear, open_alerts
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict


def is_reviewable(processing: Processing) -> bool:
    return "tipo" in (processing.result or {})


def changed_meanwhile(outcome: str) -> str:
    message = _("The outcome became “%(outcome)s” while this page was open. Check before you confirm.")
    return message % {"outcome": Outcome(outcome).label}


@transaction.atomic
def decide(
    processing_id: int, outcome: str, *, note: str, actor: Actor, now: datetime, seen: str = ""
) -> None:
    """Settle a movement's outcome and close its review item. A new outcome goes to the Hub as a revision.

    Pass the outcome that the person had `seen`, and a colleague's change since then is not undone.
    """
    processing = lock_with_its_process(processing_id)
    if not is_reviewable(processing):
        raise Conflict(_("Only a classified movement can be reviewed."))
    before = (processing.result or {})["tipo"]
    if seen not in ("", before):
        message = _("The outcome is “%(outcome)s” now. Check it before you confirm.")
        raise Conflict(message % {"outcome": Outcome(before).label})
    Review.objects.filter(processing=processing, closed_at=None).update(closed_at=now, closed_by=actor.name)
    clear(alerts.REVIEW, processing.pk, now=now)
    action = "processing.confirmed" if outcome == before else "processing.overruled"
    trail.record(action, processing, actor=actor, now=now, before=before, after=outcome, note=note)
    if outcome != before or repeats.is_stranded(processing):
        told = list(open_alerts().filter(type=alerts.SENTENCE.code, cause__startswith=f"{processing.pk}:"))
        _overrule(processing, Outcome(outcome), now=now)
        # Whoever overrules a sentence has seen it. Left open, its alert would go on telling the old deadline.
        acknowledge(told, actor=actor, now=now)


def _overrule(processing: Processing, outcome: Outcome, *, now: datetime) -> None:
    policy, heir = Policy.in_force(), repeats.heir_of(processing)
    decided = captures.as_decided(processing, outcome)
    # The Hub holds a sentence's old outcome until a new notice replaces it.
    was_a_sentence = (processing.result or {})["tipo"] != Outcome.NAO_SENTENCA
    twin = None if was_a_sentence else repeats.twin_of(processing, decided)
    if not decided.is_sentence:
        repeats.give_place_back(processing)
    treatment.record(processing, decided, policy, now=now, twin=twin)
    _send(processing, now=now)
    if heir:
        treatment.notify(heir, policy, now=now)
        _send(heir.processing, now=now)
    if was_a_sentence:
        review_list.add_stranded(processing, policy, now=now)


def _send(processing: Processing, *, now: datetime) -> None:
    processing.requeue(now=now)
    save(processing)
    ticks.wake(STEP)
