"""Plays CJUR in tests. It signs by itself, sharing no code with the product."""

import hmac
import itertools
import json
import time
from unittest import mock

from django.test import Client

from cjur import processing
from cjur.classification.classifier import Classification
from cjur.classification.outcomes import Origin, Outcome
from cjur.models import Processing
from cjur.policy import Policy

SECRET = "a-secret-for-tests"
CNJ = "9000001-31.2026.8.26.0999"
OTHER_CNJ = "9000002-11.2026.8.19.0999"
LABOUR_CNJ = "9000003-19.2026.5.02.0999"
GRANTED = "Julgado procedente o pedido"
DENIED = "Julgado improcedente o pedido"
DOUBTFUL = "Rejeito os embargos."
GAZETTE = "Remetido ao DJE - Relação: 0001/2027 Teor do ato: Ante o exposto, JULGO PROCEDENTE o pedido."
LATER = "2027-03-04T09:00:00-03:00"
STAGES = ["classificacao", "atribuicao", "distribuicao", "aviso"]


class Court:
    def __init__(self, clock):
        self.clock = clock
        self.numbers = itertools.count(1)

    def event(self, text=GRANTED, *, code=None, at="2027-03-01T09:00:00-03:00", cnj=CNJ, **movement):
        number = next(self.numbers)
        body = {"cnj": cnj, "movimentacao_id": f"m{number}", "texto": text, "ocorrida_em": at, **movement}
        return {
            "id": f"e{number}",
            "escopo": "testes",
            "tipo": "movimentacao.capturada",
            "ocorrido_em": "2027-03-01T12:30:00Z",
            "corpo": body if code is None else {**body, "codigo_nacional": code},
        }

    def post(self, event, *, body=None, secret=SECRET, skew=0, **headers):
        """Deliver an event. A header given as None is left out."""
        body = json.dumps(event).encode() if body is None else body
        instant = headers.get("instante") or str(int(time.time()) + skew)
        headers = {
            "evento": event.get("id"),
            "tipo": event.get("tipo"),
            "versao": "1",
            "instante": instant,
            "tentativa": "1",
            "assinatura": hmac.new(secret.encode(), f"{instant}.".encode() + body, "sha256").hexdigest(),
            **headers,
        }
        sent = {f"x-lsa-{name}": value for name, value in headers.items() if value is not None}
        client = Client(enforce_csrf_checks=True)
        return client.post("/cjur/webhook/", body, content_type="application/json", headers=sent)

    def work(self):
        while processing.run_due(now=self.clock.now):
            pass

    def take(self, *args, **options):
        """Deliver a new event, and return its processing, not yet run."""
        answer = self.post(self.event(*args, **options))
        assert answer.status_code == 202, answer.content
        return Processing.objects.get(pk=answer.json()["id"])

    def treat(self, *args, **options):
        """Deliver a new event, run the worker, and return its processing."""
        taken = self.take(*args, **options)
        self.work()
        return fresh(taken)

    def miss(self, *args, **options):
        """Do as `treat`, under an older version of the text rules, which reads nothing in this text."""
        nothing = Classification(Outcome.NAO_SENTENCA, Origin.TEXT, "sem_dispositivo")
        with (
            mock.patch("cjur.policy.TEXT_RULES_VERSION", 1),
            mock.patch.object(Policy, "classify", return_value=nothing),
        ):
            return self.treat(*args, **options)


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def stages(row):
    return [effect.stage for effect in row.effects.all()]
