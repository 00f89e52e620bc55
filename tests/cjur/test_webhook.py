import json
import re
import subprocess
import sys
import time
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from hypothesis import HealthCheck, given
from hypothesis import settings as fuzzing
from hypothesis import strategies as st

from cjur import selectors, sending, signing
from cjur.models import Delivery, Processing
from tests.cjur.court import CNJ, SECRET, STAGES, fresh, stages
from tests.fixtures.kernel import alerts

LIMIT = 2**20


def test_an_event_is_stored_before_the_answer_and_treated_afterwards(court):
    event = court.event()
    answer = court.post(event)
    row = Processing.objects.get()
    assert (answer.status_code, answer.json()["estado"]) == (202, "novo")
    assert json.loads(bytes(row.body)) == event and row.result is None
    court.work()
    assert fresh(row).state == "concluido"


def test_taking_an_event_wakes_a_worker(court, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as wakes:
        court.take()
    assert len(wakes) == 1


def test_all_attempts_at_one_event_converge_and_each_is_recorded(court):
    event = court.event()
    answers = [court.post(event, tentativa="a"), court.post(event, tentativa="b")]
    court.work()
    respaced = json.dumps(event, indent=2, sort_keys=True).encode()
    answers.append(court.post(event, body=respaced, tentativa="c"))
    court.work()
    row = Processing.objects.get()
    assert [answer.status_code for answer in answers] == [202, 202, 200]
    assert [delivery.attempt for delivery in row.deliveries.order_by("pk")] == ["a", "b", "c"]
    assert stages(row) == STAGES and len(alerts("cjur.sentence")) == 1


def test_another_body_under_the_same_id_is_a_conflict_that_is_kept(court):
    first, second = court.event(), {**court.event("Outro texto"), "id": "e1"}
    court.post(first)
    assert court.post(second).status_code == 409
    assert json.loads(bytes(Processing.objects.get().body)) == first
    assert json.loads(bytes(Delivery.objects.get(status=409).body)) == second
    assert [alert["status"] for alert in alerts("cjur.delivery_refused")] == [409]


@pytest.mark.parametrize(
    "fault",
    [
        {"secret": "another"},
        {"assinatura": None},
        {"assinatura": "é" * 64},
        {"assinatura": "0" * 64},
        {"instante": None},
        {"instante": "1e9"},
        {"instante": "9" * 5000},
        {"skew": -310},
        {"skew": 310},
    ],
    ids=lambda fault: str(fault)[:30],
)
def test_a_bad_signature_gets_401_and_claims_no_key(court, fault):
    event = court.event()
    assert court.post(event, **fault).status_code == 401
    assert not Processing.objects.exists() and not Delivery.objects.exists()
    assert court.post(event).status_code == 202


@pytest.mark.parametrize(("age", "taken"), [(300, True), (301, False), (-300, True), (-301, False)])
def test_the_window_is_five_minutes_either_way(age, taken):
    signature = signing.sign("s", "1000", b"{}")
    assert (
        signing.is_authentic(instant="1000", signature=signature, body=b"{}", secrets=["s"], epoch=1000 + age)
        is taken
    )


def test_the_signature_covers_the_raw_body_and_the_instant(court):
    event, instant = court.event(), str(int(time.time()))
    body = json.dumps(event).encode()
    signature = signing.sign(SECRET, instant, body)
    assert court.post(event, body=body + b" ", instante=instant, assinatura=signature).status_code == 401
    assert court.post(event, instante=str(int(instant) + 1), assinatura=signature).status_code == 401
    assert court.post(event, instante=instant, assinatura=signature.upper()).status_code == 202


def test_two_secrets_are_valid_during_a_rotation_and_an_empty_one_never(court, settings):
    settings.SLC_CJUR_SECRETS = ["new", "old", ""]
    answers = [court.post(court.event(), secret=secret).status_code for secret in ("new", "old", "")]
    assert answers == [202, 202, 401]


def _refused_field(answer):
    assert (answer.status_code, answer["Content-Type"]) == (400, "application/problem+json")
    assert not Processing.objects.exists()
    assert Delivery.objects.get().body is not None
    return answer.json()["errors"][0]["field"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("evento", "other"), ("tipo", "other"), ("versao", "2"), ("tentativa", "x" * 201), ("tentativa", "a\0")]
    + [(name, None) for name in ("evento", "tipo", "versao", "tentativa")],
    ids=lambda value: str(value)[:9].strip("\0"),
)
def test_a_missing_or_contradicting_header_gets_400(court, name, value):
    assert _refused_field(court.post(court.event(), **{name: value})) == f"x-lsa-{name}"


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b'{"id": "\xff"}', b'{"id": "\\ud800"}', b"[" * 100_000, b'{"id": 1e999}'],
    ids=len,
)
def test_broken_json_gets_400(court, body):
    assert _refused_field(court.post(court.event(), body=body)) == "body"


@pytest.mark.parametrize(
    "path",
    ["id", "escopo", "tipo", "ocorrido_em", "corpo"]
    + [f"corpo.{name}" for name in ("cnj", "movimentacao_id", "texto", "ocorrida_em")],
)
def test_a_missing_attribute_gets_400_and_is_named(court, path):
    event = court.event()
    del (event["corpo"] if "." in path else event)[path.rpartition(".")[2]]
    assert _refused_field(court.post(event, evento="e1", tipo="movimentacao.capturada")) == path


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("codigo_nacional", "219"),
        ("codigo_nacional", True),
        ("codigo_nacional", 2**40),
        ("ocorrida_em", "01/03/2027"),
        ("ocorrida_em", "9999-12-31T23:59:59-03:00"),
        ("movimentacao_id", " "),
        ("texto", None),
        ("cnj", 1),
    ],
)
def test_a_wrong_attribute_gets_400_and_is_named(court, name, value):
    event = court.event()
    event["corpo"][name] = value
    assert _refused_field(court.post(event)) == f"corpo.{name}"


def test_two_texts_in_one_event_get_400_and_quote_nothing(court):
    event = court.event("Conclusos para despacho")
    body = json.dumps(event).replace('"texto"', '"texto": "Julgado procedente", "texto"').encode()
    answer = court.post(event, body=body)
    assert _refused_field(answer) == "body"
    assert "texto" not in answer.text and "Julgado" not in answer.text


def test_a_stored_event_with_two_texts_is_still_treated(court):
    row = court.take()
    body = bytes(row.body).replace(b'"texto"', b'"texto": "Conclusos", "texto"')
    Processing.objects.update(body=body)
    court.work()
    assert fresh(row).result["tipo"] == "PROCEDENTE"


@pytest.mark.parametrize(("size", "status"), [(LIMIT, 202), (LIMIT + 1, 413)])
def test_a_delivery_is_limited_to_one_megabyte(court, size, status):
    event = court.event()
    assert court.post(event, body=json.dumps(event).encode().ljust(size)).status_code == status


@pytest.mark.parametrize("size", [LIMIT + 1, 16 * LIMIT])
def test_a_signed_event_past_the_limit_is_recorded_and_alerts(court, api, size):
    event = court.event("Julgo procedente o pedido.")
    body = json.dumps(event).encode().ljust(size)
    answer = court.post(event, body=body)
    assert (answer.status_code, "1 MB" in answer.json()["detail"]) == (413, True)
    assert (bytes(Delivery.objects.get().body), Processing.objects.count()) == (body[:LIMIT], 0)
    [listed] = api.get("/api/v1/cjur/entregas/?resposta=413").json()["results"]
    assert (listed["evento"], alerts("cjur.delivery_refused")[0]["status"]) == (event["id"], 413)
    assert court.post(event).status_code == 202


@pytest.mark.parametrize(
    ("size", "fault"),
    [(2 * LIMIT, {"secret": "another"}), (2 * LIMIT, {"skew": 600}), (16 * LIMIT + 1, {})],
    ids=["forged", "stale", "too long to check"],
)
def test_one_that_cannot_be_shown_to_be_authentic_leaves_only_a_log_line(court, caplog, size, fault):
    assert court.post(court.event(), body=b" " * size, **fault).status_code == 413
    assert (Delivery.objects.count(), alerts("cjur.delivery_refused")) == (0, [])
    assert "A delivery got 413" in caplog.text


def test_an_unknown_type_is_ignored_with_a_reason(court):
    assert court.post({**court.event(), "tipo": "processo.cadastrado", "corpo": {}}).status_code == 202
    court.work()
    row = Processing.objects.get()
    assert (row.state, row.reason, stages(row)) == ("concluido", "tipo_desconhecido", [])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.datetimes().map(str),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
ATTRIBUTES = [
    "escopo",
    "ocorrido_em",
    "corpo",
    "cnj",
    "movimentacao_id",
    "texto",
    "ocorrida_em",
    "codigo_nacional",
]


def _is_treated_or_refused(court, event, body):
    answer = court.post(event, body=body)
    assert answer.status_code in (202, 400)
    if answer.status_code == 400:
        assert answer.json()["errors"][0]["field"]
    else:
        court.work()
        assert Processing.objects.get(event_id=event["id"]).state == "concluido"


@fuzzing(max_examples=120, suppress_health_check=list(HealthCheck))
@given(name=st.sampled_from(ATTRIBUTES), value=JSON)
def test_any_value_of_an_attribute_is_treated_or_refused(court, name, value):
    event = court.event()
    (event if name in event else event["corpo"])[name] = value
    _is_treated_or_refused(court, event, json.dumps(event).encode())


@fuzzing(max_examples=120, suppress_health_check=list(HealthCheck))
@given(place=st.integers(0, 270), noise=st.binary(max_size=4), cut=st.integers(0, 4))
def test_any_damage_to_the_bytes_is_treated_or_refused(court, place, noise, cut):
    event = court.event()
    body = json.dumps(event).encode()
    _is_treated_or_refused(court, event, body[:place] + noise + body[place + cut :])


def test_the_documented_example_and_the_commands_reach_a_live_webhook(court, live_server, settings):
    url = f"{live_server.url}/cjur/webhook/"
    page = (Path(__file__).parents[2] / "docs" / "cjur.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    environment = {"CJUR_URL": url, "CJUR_SECRET": SECRET}
    ran = subprocess.run([sys.executable, "-c", example], env=environment, capture_output=True, text=True)
    assert ran.stdout.startswith("202"), ran.stderr

    output = StringIO()
    call_command("cjur_send", url, cnj=CNJ, code=220, text="Improcedência", stdout=output)
    assert output.getvalue().startswith("202")
    court.work()
    assert [sentence.outcome for sentence in selectors.sentences()] == ["IMPROCEDENTE", "PROCEDENTE"]

    sending.send_examples(url, secret=SECRET, now=court.clock.now)
    court.work()
    examples = Processing.objects.filter(event_id__startswith="exemplo")
    assert (examples.filter(sentence__isnull=False).count(), selectors.open_reviews().count()) == (4, 2)

    with pytest.raises(CommandError, match="400"):
        call_command("cjur_send", url, code=-1)


@pytest.mark.parametrize(
    ("path", "told"),
    [
        ("/cjur/webhook", r"308 Permanent Redirect\. The address is /cjur/webhook/$"),
        ("/cjur/", r"404 Not Found\. This is not the webhook's answer\. Its address ends in /cjur/webhook/$"),
        ("/", r"403 Forbidden\. This is not the webhook's answer"),
    ],
)
def test_the_command_says_when_the_address_is_wrong(court, live_server, path, told):
    with pytest.raises(CommandError, match=told):
        call_command("cjur_send", live_server.url + path)
