"""Turns a classification into a sentence, a review item, alerts and effects.

The caller holds the processing's row lock, and saves the processing.
"""

import uuid
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.db.models import Max

from cjur import alerts, captures, hub, repeats, review_list, selectors
from cjur.classification.classifier import Classification
from cjur.classification.outcomes import Doubt, Origin, Outcome
from cjur.models import Effect, Processing, Sentence, Stage
from cjur.policy import Policy, Route
from cjur.repeats import ECHO_WINDOW as ECHO_WINDOW
from slc.kernel import db
from slc.kernel.alerts.services import raise_alert
from slc.kernel.clock import SAO_PAULO

KEY_NAMESPACE = uuid.UUID("6f1d3c0e-8a52-4b7e-9d41-2c5e7a90b3f8")

Statement = tuple[str, dict[str, Any]]


def lock_process(processing: Processing) -> None:
    """Let one movement of a process be treated at a time, so that each sees the others' sentences.

    Take this before any row's lock.
    """
    if processing.cnj:
        db.lock(f"cjur process {processing.cnj}")


def treat(processing: Processing, found: Classification, policy: Policy, *, now: datetime) -> None:
    """Record what the rules found, the first time, or what staff decided on another capture."""
    lock_process(processing)
    if decided := captures.last_decision(processing):
        found = decided
    elif repeats.is_orphan(processing, found):
        found = replace(found, doubts=(*found.doubts, Doubt.ORPHAN_ECHO))
    if found.doubts:
        review_list.add(processing, found.doubts, found.echo, now=now)
    record(processing, found, policy, now=now, twin=repeats.twin_of(processing, found))


def notify(sentence: Sentence, policy: Policy, *, now: datetime) -> None:
    """Give its own notice to a sentence that had none, as it was classified."""
    doubts = tuple(map(Doubt, (sentence.processing.result or {})["duvidas"]))
    found = Classification(Outcome(sentence.outcome), Origin(sentence.origin), sentence.rule, doubts)
    record(sentence.processing, found, policy, now=now, rule_version=sentence.rule_version)


def record(
    processing: Processing,
    found: Classification,
    policy: Policy,
    *,
    now: datetime,
    twin: Sentence | None = None,
    rule_version: str = "",
) -> None:
    """Store the classification and its effects, in place of any earlier one. `twin` was already notified."""
    revision = (processing.effects.aggregate(last=Max("revision"))["last"] or 0) + 1
    rule_version = rule_version or policy.rule_version
    result: dict[str, Any] = {
        "tipo": found.outcome,
        "origem": found.origin,
        "regra": found.rule,
        "versao_regra": rule_version,
        "duvidas": list(found.doubts),
        "revisao": revision,
    }
    stages: dict[Stage, Statement] = {}
    if found.is_sentence:
        route = policy.route(processing, found.outcome)
        sentence = _save_sentence(processing, found, rule_version, route, twin)
        result |= _describe(sentence)
        if twin is None:
            stages = _hand_over(sentence, route, found, revision, now=now)
        else:
            result["repete"] = twin.processing.event_id
        status = "repetida" if twin else "sentenca"
    else:
        Sentence.objects.filter(processing=processing).delete()
        status = "nao_sentenca"
        if repeats.is_notified(processing):
            stages = {stage: ("cancelado", {}) for stage in Stage if stage != Stage.CLASSIFICATION}
    if found.is_sentence or Doubt.UNSTATED in found.doubts:
        repeats.close_echoes(processing, now=now)
    Effect.objects.bulk_create(
        Effect(
            processing=processing,
            stage=stage,
            revision=revision,
            key=uuid.uuid5(KEY_NAMESPACE, f"{revision}:{stage}:{processing.idempotency_key}"),
            status=stated,
            result={**content, "revisao": revision},
            versions=policy.versions,
            simulated=hub.is_simulated(),
        )
        for stage, (stated, content) in {Stage.CLASSIFICATION: (status, result), **stages}.items()
    )
    processing.result, processing.treated_at = result, now


def _save_sentence(
    processing: Processing, found: Classification, rule_version: str, route: Route, twin: Sentence | None
) -> Sentence:
    repeated = twin.processing.event_id if twin else ""
    if twin and twin.from_gazette and not found.echo:
        # The publication came first. The sentence takes its place, so the order of arrival is no matter.
        Sentence.objects.filter(pk=twin.pk).update(repeats=processing.event_id)
        repeated = ""
    values = {
        "outcome": found.outcome,
        "origin": found.origin,
        "rule": found.rule,
        "rule_version": rule_version,
        "from_gazette": found.echo is not None,
        "repeats": repeated,
        "assignee": route.assignment.responsavel,
        "queue": route.distribution.fila,
        "deadline_date": route.deadline_date,
    }
    return Sentence.objects.update_or_create(processing=processing, defaults=values)[0]


def _describe(sentence: Sentence) -> dict[str, Any]:
    processing = sentence.processing
    assert processing.movement_at is not None
    latest = selectors.prevailing_sentence(processing.cnj)
    return {
        "codigo_nacional": sentence.national_code,
        "movimentacao_id": processing.movement_id,
        "ocorrida_em": processing.movement_at.astimezone(SAO_PAULO).isoformat(),
        "prevalece": latest is None or latest == sentence,
    }


def _hand_over(
    sentence: Sentence, route: Route, found: Classification, revision: int, *, now: datetime
) -> dict[Stage, Statement]:
    """Alert the legal team, and return what the three later stages tell the Hub."""
    processing = sentence.processing
    raise_alert(
        alerts.SENTENCE,
        f"{processing.pk}:{revision}",
        now=now,
        processing=processing.pk,
        event=processing.event_id,
        cnj=processing.cnj or alerts.NO_NUMBER,
        outcome=sentence.outcome,
        deadline_date=route.deadline_date,
    )
    deadline = {"prazo": route.deadline_date.isoformat(), "prazo_indicativo": True}
    term = {"dias": route.distribution.dias, "dias_corridos": route.distribution.dias_corridos}
    notice = {"canal": route.notice.canal, "prioridade": route.notice.prioridade, "tipo": sentence.outcome}
    return {
        Stage.ASSIGNMENT: ("atribuido", {"responsavel": sentence.assignee}),
        Stage.DISTRIBUTION: ("distribuido", {"fila": sentence.queue, **deadline, **term}),
        Stage.NOTICE: ("emitido", {**notice, **deadline, "em_revisao": bool(found.doubts)}),
    }
