"""Matches the movements that tell of one ruling, so that it is notified once and never left without notice.

The caller holds the process's lock.
"""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from cjur import alerts, selectors
from cjur.classification.classifier import Classification
from cjur.classification.outcomes import Doubt, Origin, Outcome
from cjur.models import Effect, Processing, Review, Sentence, Stage
from slc.kernel.access.actors import SYSTEM
from slc.kernel.alerts.services import clear
from slc.kernel.audit import trail

# How far a publication may lie from the sentence that it repeats. It spans the year-end recess.
ECHO_WINDOW = timedelta(days=60)


def is_known(publication: Processing, echo: str) -> bool:
    """Tell whether the ruling that a publication quotes has already reached the legal team."""
    if echo != Outcome.NAO_SENTENCA:
        # A sentence may not have stated its outcome.
        return _nearby(publication).filter(_read_as(echo) | Q(outcome=Outcome.OUTRA)).exists()
    doubted = Review.objects.filter(_near(publication), doubts__contains=[Doubt.UNSTATED])
    return bool(publication.cnj) and (_nearby(publication).exists() or doubted.exists())


def is_orphan(processing: Processing, found: Classification) -> bool:
    """Tell whether this only publishes a ruling, of which the legal team has not heard."""
    return found.echo is not None and not found.is_sentence and not is_known(processing, found.echo)


def is_stranded(processing: Processing) -> bool:
    """Tell whether this repeats a sentence that no longer stands."""
    own = _as_a_repeat(processing)
    return own is not None and not is_known(processing, own.outcome)


def movements_near(processing: Processing) -> QuerySet[Processing]:
    """Return the process's other classified movements which could be publications of this one."""
    near = selectors.processings().filter(cnj=processing.cnj, movement_at__range=_window(processing))
    others = near.filter(result__has_key="tipo").exclude(pk=processing.pk).order_by("pk")
    return others if processing.cnj else others.none()


def close_echoes(arrived: Processing, *, now: datetime) -> None:
    """Close the review items of the publications that only waited for this movement."""
    if not arrived.cnj:
        return
    waiting = selectors.open_reviews().filter(processing__cnj=arrived.cnj, doubts=[Doubt.ORPHAN_ECHO])
    for review in waiting:
        if is_known(review.processing, review.echo):
            Review.objects.filter(pk=review.pk).update(closed_at=now, closed_by=SYSTEM.name)
            clear(alerts.REVIEW, review.processing_id, now=now)
            event = arrived.event_id
            trail.record("processing.sentence_arrived", review.processing, actor=SYSTEM, now=now, event=event)


def twin_of(processing: Processing, found: Classification) -> Sentence | None:
    """Return the sentence that this one repeats: the same movement captured again, or its publication."""
    if not found.is_sentence:
        return None
    is_a_copy = found.echo and found.origin != Origin.REVIEW
    alike = _read_as(found.outcome) if is_a_copy else Q(outcome=found.outcome)
    for other in _nearby(processing).filter(alike):
        theirs = other.processing
        recaptured = (theirs.movement_id, theirs.movement_at) == (
            processing.movement_id,
            processing.movement_at,
        )
        if recaptured or found.echo or other.from_gazette:
            return other
    return None


def is_a_publication(processing: Processing) -> bool:
    return (
        Sentence.objects.filter(processing=processing, from_gazette=True).exists()
        or Review.objects.filter(processing=processing).exclude(echo="").exists()
    )


def is_notified(processing: Processing) -> bool:
    last = processing.effects.filter(stage=Stage.NOTICE).last()
    return last is not None and last.status == "emitido"


def heir_of(publication: Processing) -> Sentence | None:
    """Return the sentence that took this publication's place, if it has no notice but the publication's."""
    own = _as_a_repeat(publication)
    if own is None or not is_notified(publication):
        return None
    heir = selectors.sentences_of(publication.cnj).filter(processing__event_id=own.repeats).first()
    return None if heir is None or is_notified(heir.processing) else heir


def give_place_back(withdrawn: Processing) -> None:
    """Let a publication stand again, as its notice still does, once the sentence in its place is gone."""
    for replaced in selectors.sentences_of(withdrawn.cnj).filter(repeats=withdrawn.event_id):
        if is_notified(replaced.processing):
            Sentence.objects.filter(pk=replaced.pk).update(repeats="")


def _as_a_repeat(processing: Processing) -> Sentence | None:
    return Sentence.objects.filter(processing=processing).exclude(repeats="").first()


def _read_as(outcome: str) -> Q:
    """Match a sentence of this outcome, now or before staff corrected it: its copy is misread alike."""
    first = Effect.objects.filter(processing=OuterRef("processing"), stage=Stage.CLASSIFICATION, revision=1)
    return Q(outcome=outcome) | Q(Exists(first.filter(result__tipo=outcome)))


def _window(processing: Processing) -> tuple[datetime, datetime]:
    assert processing.movement_at is not None
    return processing.movement_at - ECHO_WINDOW, processing.movement_at + ECHO_WINDOW


def _near(processing: Processing) -> Q:
    return Q(processing__cnj=processing.cnj, processing__movement_at__range=_window(processing))


def _nearby(processing: Processing) -> QuerySet[Sentence]:
    """Return the process's standing sentences which a publication at this time could repeat."""
    return selectors.sentences_of(processing.cnj).filter(_near(processing), repeats="")
