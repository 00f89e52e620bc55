"""Finds the events that carry one movement word for word, so that staff decide on it once."""

from cjur import repeats, selectors
from cjur.classification.classifier import Classification
from cjur.classification.outcomes import Origin, Outcome
from cjur.models import Effect, Processing, Stage


def captures_of(processing: Processing) -> list[Processing]:
    """Return this event and the others with its movement, code and text. An erased text matches none."""
    if not processing.cnj:
        return [processing]
    same = {
        name: getattr(processing, name) for name in ("cnj", "movement_id", "movement_at", "national_code")
    }
    others = Processing.objects.filter(body__isnull=False, **same).exclude(pk=processing.pk)
    if not others:
        return [processing]
    text = selectors.movement_text(processing)
    return [processing, *(other for other in others if selectors.movement_text(other) == text)]


def as_decided(processing: Processing, outcome: Outcome) -> Classification:
    """Return the staff's outcome for a movement as a classification. A publication remains one."""
    echo = outcome if repeats.is_a_publication(processing) else None
    return Classification(outcome, Origin.REVIEW, "revisao", echo=echo)


def last_decision(processing: Processing) -> Classification | None:
    """Return the staff's latest outcome for any capture of this movement, if they gave one."""
    classified = Effect.objects.filter(processing__in=captures_of(processing), stage=Stage.CLASSIFICATION)
    latest = classified.filter(result__origem=Origin.REVIEW).last()
    return as_decided(latest.processing, Outcome(latest.result["tipo"])) if latest else None
