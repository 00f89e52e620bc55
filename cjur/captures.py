"""Finds the events that carry one movement word for word, so that staff decide on it once."""

from cjur import selectors
from cjur.classification.outcomes import Origin
from cjur.models import Effect, Processing, Stage


def captures_of(processing: Processing) -> list[Processing]:
    """Return this event and the others with its movement, code and text. An erased text matches none."""
    if not processing.cnj:
        return [processing]
    same = {
        name: getattr(processing, name) for name in ("cnj", "movement_id", "movement_at", "national_code")
    }
    others = Processing.objects.filter(body__isnull=False, **same).exclude(pk=processing.pk)
    text = selectors.movement_text
    return [processing, *(other for other in others if text(other) == text(processing))]


def last_overruled(processing: Processing) -> Processing | None:
    """Return the capture of this movement that holds the staff's latest outcome, if they gave one."""
    classified = Effect.objects.filter(processing__in=captures_of(processing), stage=Stage.CLASSIFICATION)
    latest = classified.filter(result__origem=Origin.REVIEW).last()
    return latest.processing if latest else None
