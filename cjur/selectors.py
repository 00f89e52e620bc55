"""The questions that pages, the API and the treatment ask."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import Collate

from cjur import envelope, hub
from cjur.classification.outcomes import Outcome
from cjur.models import Configuration, Delivery, Effect, Processing, Review, Sentence, State
from slc.kernel import clock

OVERVIEW_CONTRACT = "1"
OVERVIEW_PERIOD = timedelta(days=30)
OVERVIEW_DEADLINES = 20


def processings() -> QuerySet[Processing]:
    return Processing.objects.defer("body").select_related("sentence", "review").order_by("-pk")


def sentences() -> QuerySet[Sentence]:
    """Return every sentence, latest `ocorrida_em` first. Ties do not depend on the order of arrival."""
    rows = Sentence.objects.select_related("processing").defer("processing__body")
    return rows.order_by("-processing__movement_at", Collate("processing__event_id", "C").desc())


def sentences_of(cnj: str) -> QuerySet[Sentence]:
    """Return a process's sentences. Those that came with no number belong to no process."""
    return sentences().filter(processing__cnj=cnj) if cnj else sentences().none()


def prevailing_sentence(cnj: str) -> Sentence | None:
    return sentences_of(cnj).filter(repeats="").first()


def open_reviews() -> QuerySet[Review]:
    rows = Review.objects.select_related("processing").defer("processing__body")
    return rows.filter(closed_at=None).order_by("pk")


def failed_processings() -> QuerySet[Processing]:
    """Return those that wait for a retry, and those that need a person since `due_at` is null."""
    return processings().filter(state=State.FAILED)


def upcoming_deadlines(*, now: datetime) -> QuerySet[Sentence]:
    running = sentences().filter(repeats="", deadline_date__gte=clock.day_of(now))
    return running.order_by("deadline_date", "pk")


def last_delivery_at() -> datetime | None:
    """Return when an authentic delivery last came, whatever its answer."""
    return Delivery.objects.aggregate(last=Max("received_at"))["last"]


def movement_text(processing: Processing) -> str | None:
    """Return the movement's text, which may hold personal data, or None if there is none or it was erased."""
    movement = envelope.read_event(bytes(processing.body)).movement if processing.body else None
    return movement.texto if movement else None


def overview(*, now: datetime) -> dict[str, Any]:
    """Return the figures of the overview, under the names of its published contract."""
    since = now - OVERVIEW_PERIOD
    states = dict(Processing.objects.values_list("state").annotate(Count("pk")))
    recent = Sentence.objects.filter(repeats="", processing__received_at__gte=since)
    outcomes = dict(recent.values_list("outcome").annotate(Count("pk")))
    deliveries = Delivery.objects.filter(received_at__gte=since)
    return {
        "versao_contrato": OVERVIEW_CONTRACT,
        "gerado_em": now,
        "desde": since,
        "simulado": hub.is_simulated(),
        "processamentos": {state: states.get(state, 0) for state in State.values},
        "tentativas_esgotadas": failed_processings().filter(due_at=None).count(),
        "revisoes_abertas": open_reviews().count(),
        "efeitos_pendentes": Effect.objects.filter(simulated=False, delivered_at=None).count(),
        **deliveries.aggregate(
            entregas=Count("pk"), entregas_recusadas=Count("pk", filter=Q(status__gte=400))
        ),
        "ultima_entrega_em": last_delivery_at(),
        "sentencas": {kind: outcomes.get(kind, 0) for kind in Outcome.values if kind != Outcome.NAO_SENTENCA},
        "proximos_prazos": list(upcoming_deadlines(now=now)[:OVERVIEW_DEADLINES]),
        "versoes": dict(Configuration.objects.filter(in_force=True).values_list("family", "version")),
    }
