import json
import logging
from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction

from cjur import policy, processing
from cjur.models import Delivery, Effect, Processing, Review, Sentence
from slc.kernel import ticks
from slc.kernel.alerts.models import Alert
from slc.kernel.audit.models import Entry
from slc.kernel.errors import Conflict
from tests.cjur.court import CNJ, STAGES, fresh, stages
from tests.fixtures.kernel import alerts, published

ATTRIBUTES = {"evento_cjur_id", "etapa", "cnj", "estado", "resultado", "versoes", "simulado"}
# Stands for a name or a document in a movement's text.
PRIVATE = "SEGREDO-DA-PARTE"


def test_the_hub_gets_four_effects_with_exactly_the_specifications_attributes(court, hub):
    row = court.treat(code=219)
    effects = hub.effects()
    assert [effect["etapa"] for effect in effects] == STAGES and row.state == "concluido"
    assert len({effect.pop("idempotency_key") for effect in effects}) == 4
    for effect in effects:
        assert effect.keys() == ATTRIBUTES
        assert (effect["evento_cjur_id"], effect["cnj"], effect["simulado"]) == ("e1", CNJ, False)
        assert effect["versoes"] == {"texto": 13, **dict.fromkeys(["codigos", "frases", *STAGES[1:]], 1)}
    classification, assignment, distribution, notice = (effect["resultado"] for effect in effects)
    assert classification == {
        "tipo": "PROCEDENTE",
        "origem": "codigo_nacional",
        "codigo_nacional": 219,
        "movimentacao_id": "m1",
        "ocorrida_em": "2027-03-01T09:00:00-03:00",
        "versao_regra": "codigos.1+texto.13+frases.1",
        "regra": "codigo.219",
        "prevalece": True,
        "duvidas": [],
        "revisao": 1,
    }
    assert assignment["responsavel"] == "contencioso"
    assert (distribution["fila"], distribution["prazo"]) == ("recursos", "2027-03-15")
    assert distribution["prazo_indicativo"] and notice["prazo_indicativo"]


def test_each_effect_lands_once_through_an_outage_a_throttle_and_a_lost_answer(court, hub, clock):
    for fault in ("down", "throttle", "lose_answer"):
        hub.add_fault(fault)
    row = court.treat()
    assert len(alerts("cjur.sentence")) == 1
    seen = []
    while row.state == "falho":
        seen.append((row.reason, (row.due_at - clock.now).seconds, len(hub.effects())))
        assert processing.run_due(now=row.due_at - timedelta(seconds=1)) == 0
        clock.set(row.due_at)
        court.work()
        row = fresh(row)
    assert seen == [("hub_indisponivel", 30, 0), ("hub_limitou", 60, 0), ("hub_indisponivel", 120, 1)]
    assert [effect["etapa"] for effect in hub.effects()] == STAGES
    assert (row.state, row.reason, len(alerts("cjur.sentence"))) == ("concluido", "", 1)


def test_the_hubs_retry_after_is_respected(court, hub, clock, monkeypatch):
    monkeypatch.setattr("slc.simulator.hub.RETRY_AFTER_SECONDS", 900)
    hub.add_fault("throttle")
    assert court.treat().due_at == clock.now + timedelta(seconds=900)


def test_exhausted_retries_alert_and_staff_can_retry(court, hub, clock, settings, actor):
    settings.SLC_CJUR_MAX_ATTEMPTS, settings.SLC_HUB_CREDENTIAL = 2, "wrong"
    row = court.treat()
    assert not alerts("cjur.retries_exhausted")
    clock.advance(days=1)
    court.work()
    assert (fresh(row).state, fresh(row).due_at) == ("falho", None)
    assert [alert["reason"] for alert in alerts("cjur.retries_exhausted")] == ["hub_negou_credencial"]

    settings.SLC_HUB_CREDENTIAL = "service-credential"
    assert processing.retry(Processing.objects.all(), actor=actor("legal"), now=clock.now) == 1
    court.work()
    assert fresh(row).state == "concluido" and len(hub.effects()) == 4
    assert Entry.objects.get(action="processing.retried").actor == "user:legal"
    with pytest.raises(Conflict):
        processing.retry(Processing.objects.all(), actor=actor("legal"), now=clock.now)


def test_a_redelivery_restarts_an_exhausted_processing(court, hub, settings):
    settings.SLC_CJUR_MAX_ATTEMPTS = 1
    hub.add_fault("down")
    event = court.event()
    for _delivery in range(2):
        assert court.post(event).status_code == 202
        court.work()
    assert Processing.objects.get().state == "concluido" and len(hub.effects()) == 4


def test_an_effect_that_waits_is_not_dropped_when_the_hub_is_unset(court, hub, clock, settings):
    hub.add_fault("down")
    row = court.treat()
    settings.SLC_HUB_URL = ""
    clock.advance(hours=1)
    court.work()
    assert (fresh(row).state, fresh(row).reason) == ("falho", "hub_nao_configurado")


def test_simulated_effects_are_marked_and_never_sent(court, hub, settings, actor, clock):
    url, settings.SLC_HUB_URL = settings.SLC_HUB_URL, ""
    row = court.take()
    ticks.run(processing.STEP)
    assert [(effect.stage, effect.simulated) for effect in row.effects.all()] == [
        (name, True) for name in STAGES
    ]
    settings.SLC_HUB_URL = url
    court.treat("Conclusos para sentença")
    assert [effect["evento_cjur_id"] for effect in hub.effects()] == ["e2"]


def test_a_dead_workers_claim_is_taken_over_and_it_can_no_longer_write(court, clock):
    row = court.take()
    stalled = processing.claim(now=clock.now)
    assert processing.claim(now=clock.advance(minutes=4)) is None
    heir = processing.claim(now=clock.advance(minutes=1))
    assert not processing.attempt(stalled, now=clock.now)
    assert (fresh(row).state, stages(row)) == ("em_andamento", [])
    assert processing.attempt(heir, now=clock.now)
    assert (fresh(row).state, stages(row)) == ("concluido", STAGES)


def test_an_event_that_keeps_killing_workers_stops_and_alerts(court, clock, settings):
    settings.SLC_CJUR_MAX_ATTEMPTS = 2
    row = court.take()
    for _death in range(2):
        processing.claim(now=clock.now)
        clock.advance(minutes=5)
    court.work()
    assert (fresh(row).state, fresh(row).reason) == ("falho", "reserva_expirada")
    assert len(alerts("cjur.retries_exhausted")) == 1


def test_a_new_event_is_classified_before_older_ones_are_resent(court, hub, clock):
    hub.add_fault("down")
    court.treat()
    newer = court.take()
    assert processing.claim(now=clock.advance(hours=1)) == newer


def test_the_database_refuses_an_undeclared_transition(court):
    court.take()
    with pytest.raises(IntegrityError, match="no such transition"), transaction.atomic():
        Processing.objects.update(state="concluido")


def test_nothing_of_the_text_leaves_the_stored_body(court, hub, clock, api, caplog, monkeypatch):
    def crash(text, *args, **options):
        raise ValueError(text)

    caplog.set_level(logging.DEBUG)
    with monkeypatch.context() as patch:
        patch.setattr(policy, "classify", crash)
        row = court.treat(f"Julgo procedente o pedido de {PRIVATE}.", cnj=PRIVATE)
    assert (row.state, row.reason) == ("falho", "erro_interno") and "ValueError" in caplog.text
    clock.advance(minutes=1)
    court.work()
    refused = court.post(court.event(at=PRIVATE))
    assert len(hub.effects()) == 4 and refused.status_code == 400

    tables = [Processing, Delivery, Sentence, Review, Effect, Alert, Entry]
    rows = [{**values, "body": None} for table in tables for values in table.objects.values()]
    answers = [
        api.get(f"/api/v1/cjur/{name}/").json() for name in ("processamentos", "entregas", "visao-geral")
    ]
    everything = [rows, answers, refused.json(), hub.effects(), published(), caplog.text]
    assert PRIVATE.lower() not in json.dumps(everything, default=str).lower()
