import json

import pytest
from django.db import IntegrityError, transaction
from django.forms import model_to_dict

from operations import intake
from operations.collectives import lots, sweeps
from operations.collectives.models import Collective, Lot
from operations.models import Operation
from operations.rail.models import Transfer
from slc.kernel import ticks
from slc.kernel.alerts.services import open_alerts
from slc.kernel.audit import trail
from tests.fixtures.kernel import alerts, published
from tests.operations.collectives.calls import (
    CPF,
    anomalies_of,
    causes,
    counts,
    finished,
    payment,
    post_batch,
    post_file,
    work,
)

pytestmark = pytest.mark.usefixtures("small_lots")

URL = "/api/v1/collectives/"


def post_raw(api, body, **options):
    return api.generic("POST", URL, body, content_type="application/json", **options)


def test_a_batch_is_taken_lot_by_lot(api):
    answer = post_batch(api, [payment(n) for n in range(7)])
    assert (answer.status_code, counts(answer.json())) == (202, ("running", 7, 0, 0))

    ticks.run(lots.STEP)
    assert counts(api.get(f"{URL}{answer.json()['id']}/").json()) == ("running", 7, 3, 0)

    batch = finished(api, answer)
    assert (counts(batch), batch["total"]) == (("done", 7, 7, 0), "1051.75")
    assert Operation.objects.filter(collective_id=batch["id"], state="validee").count() == 7
    assert set(map(bytes, Lot.objects.values_list("content", flat=True))) == {b""}
    assert published("operations.denouement-declinaison") == []


def test_a_second_list_of_rows_does_not_replace_the_first(api):
    first, second = (json.dumps([payment(number)]) for number in (1, 2))
    body = '{"reference": "b", "kind": "BATCH", "operations": %s, "operations": %s}'
    answer = post_raw(api, body % (first, second))
    assert (answer.status_code, Collective.objects.count()) == (400, 0)
    assert "“operations”" in answer.json()["detail"]
    assert counts(finished(api, post_raw(api, body % (first, first)))) == ("done", 1, 1, 0)


def test_a_body_of_very_many_fields_is_refused_with_the_limit(api):
    answer = post_raw(api, "{" + '"kind": "BATCH", ' * 100 + '"reference": "b"}')
    assert (answer.status_code, "100 fields" in answer.json()["detail"]) == (413, True)


def test_a_row_with_two_amounts_is_an_anomaly_and_the_others_go_on(api):
    body = json.dumps({"reference": "b", "kind": "BATCH", "operations": [payment(1), payment(2)]})
    batch = finished(api, post_raw(api, body.replace('"order-2"', '"order-2", "amount": "1.00"')))
    assert counts(batch) == ("done", 2, 1, 1)
    [anomaly] = anomalies_of(api, batch)
    assert (anomaly["reference"], "“amount”" in anomaly["detail"]) == ("order-2", True)
    refused = b"".join(api.get(f"{URL}{batch['id']}/refused-rows/?format=csv").streaming_content)
    assert post_file(api, refused, dry_run="true").json()["total"] == "0.00"


def test_bad_rows_become_anomalies_and_the_others_go_on(api):
    api.post("/api/v1/operations/", payment("other", amount="1.00"))
    api.post("/api/v1/operations/", payment("same"))
    rows = [
        payment(1),
        payment(2, merchant={"document": "11222333000182", "name": "Padaria\0"}),
        payment(1, amount="2.00"),
        payment("other"),
        payment("same"),
        payment(6, payment_date="2027-02-26"),
        "not an object",
        payment(8),
    ]
    batch = finished(api, post_batch(api, rows))

    assert (counts(batch), batch["replayed"]) == (("done", 8, 3, 5), 1)
    assert causes(api, batch) == [
        (2, "INVALID"),
        (3, "REPEATED"),
        (4, "CLASH"),
        (6, "REJECTED"),
        (7, "INVALID"),
    ]
    malformed, repeated, *_ = anomalies_of(api, batch)
    assert {error["field"] for error in malformed["errors"]} == {"merchant.document", "merchant.name"}
    assert "Row 1" in repeated["detail"]
    assert dict(Operation.objects.values_list("reference", "amount")) == {
        "order-other": 100,
        "order-same": 15025,
        "order-1": 15025,
        "order-6": 15025,
        "order-8": 15025,
    }

    launched, *reconciled = published("operations.masse")
    assert (launched["attendu"], launched["casARisqueIsoles"], launched["nombreLots"]) == (8, 3, 3)
    assert [(lot["attendu"], lot["traite"], lot["enAnomalie"]) for lot in reconciled] == [
        (1, 1, 0),
        (3, 1, 2),
        (1, 1, 0),
    ]
    assert alerts("collective.anomalies")[0]["count"] == 5


def test_a_batch_of_nothing_but_bad_rows_is_done_at_once(api):
    assert counts(post_batch(api, [{}, None]).json()) == ("done", 2, 0, 2)


def test_a_row_that_cannot_be_decoded_or_is_over_1_mb_stops_no_other(api):
    rows = [b'{"reference": "\xff"}', b'{"amount": 1e999}', json.dumps(payment(1, x="y" * 2**20)).encode()]
    body = b'{"reference": "b", "kind": "BATCH", "operations": [%s]}'
    batch = finished(api, post_raw(api, body % b",".join([*rows, json.dumps(payment(4)).encode()])))
    assert counts(batch) == ("done", 4, 1, 3)
    assert "1 MB" in anomalies_of(api, batch)[2]["detail"]


def test_posting_a_collective_again_creates_nothing(api):
    rows = [payment(1), payment(2, amount="x")]
    first = finished(api, post_batch(api, rows))
    events = published()

    respelt = json.dumps(
        {"operations": rows, "kind": "BATCH", "reference": "batch-1"}, indent=2, sort_keys=True
    )
    again = post_raw(api, respelt, HTTP_ACCEPT_LANGUAGE="pt-BR")
    assert (again.status_code, finished(api, again)) == (200, first)
    assert post_batch(api, [payment(1), payment(2)]).status_code == 409
    assert (published(), Collective.objects.count()) == (events, 1)


def test_the_same_rows_under_another_reference_pay_nobody_twice(api):
    rows = [payment(n) for n in range(4)]
    answers = [post_batch(api, rows, reference) for reference in ("a", "b")]
    assert [finished(api, answer)["replayed"] for answer in answers] == [0, 4]
    assert Transfer.objects.count() == 4


def test_a_batch_and_single_posts_leave_the_same_rows_audit_entries_and_events(api):
    api.post("/api/v1/operations/", payment("warm-up"))
    rows = [
        payment(1, sale_date="2027-02-01"),
        payment(2, account=None),
        payment(3, hold=True),
        payment(4, amount="1000000.01"),
        payment(5, payment_date="2027-02-26"),
        payment(6, category="DEBIT", scheme="025", merchant={"document": CPF, "name": "Feirante"}),
        payment(7, category="ADJUSTMENT", account=None),
    ]

    def traces(send):
        """Return all that is left of each row, less the identifiers, and undo it."""
        with transaction.atomic():
            send()
            events, left = published("operations.cycle-de-vie"), []
            for operation in Operation.objects.order_by("reference"):
                transfers = Transfer.objects.filter(pk=operation.pk)
                anonymous = dict.fromkeys(["evenementId", "operationRef", "operationCollectiveRef"])
                left += [
                    model_to_dict(operation, exclude=["collective_id"]) | {"digest": bytes(operation.digest)},
                    [
                        model_to_dict(transfer, exclude=["operation", "control_number"])
                        for transfer in transfers
                    ],
                    list(trail.history(operation).values_list("occurred_at", "actor", "action", "data")),
                    [event | anonymous for event in events if event["operationRef"] == str(operation.pk)],
                ]
            transaction.set_rollback(True)
        return left

    singly = traces(lambda: [api.post("/api/v1/operations/", row) for row in rows])
    assert len(singly) == 4 * 8 and all(singly[2::4]) and all(singly[3::4])
    assert traces(lambda: finished(api, post_batch(api, rows))) == singly


def test_a_failing_lot_holds_up_no_other_and_is_tried_again(api, clock, monkeypatch):
    take = intake.take

    def failing(orders, **options):
        outcomes = take(orders, **options)
        if orders[0].reference == "order-0":
            raise RuntimeError("planted")
        return outcomes

    answer = post_batch(api, [payment(n) for n in range(5)])
    with monkeypatch.context() as patch:
        patch.setattr(intake, "take", failing)
        assert counts(finished(api, answer)) == ("running", 5, 2, 0)
    assert (Operation.objects.count(), alerts("collective.lot_failing")[0]["number"]) == (2, 1)

    clock.advance(minutes=1)
    assert counts(finished(api, answer)) == ("done", 5, 5, 0)
    assert not open_alerts().exists()


@pytest.mark.parametrize("model", [Lot, Collective])
def test_the_database_refuses_an_ending_that_leaves_rows_unaccounted_for(api, clock, model):
    post_batch(api, [payment(1)])
    with pytest.raises(IntegrityError, match="accounts_for_every_row"):
        model.objects.update(**({"reconciled_at": clock.now} if model is Lot else {"state": "done"}))


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"kind": "BATCH", "operations": [{}]}, "reference"),
        ({"reference": "a\0", "kind": "BATCH", "operations": [{}]}, "reference"),
        ({"reference": "a", "kind": "batch", "operations": [{}]}, "kind"),
        ({"reference": "a", "kind": ["BATCH"], "operations": [{}]}, "kind"),
        ({"reference": "a", "kind": "BATCH"}, "operations"),
        ({"reference": "a", "kind": "BATCH", "operations": []}, "operations"),
        ({"reference": "a", "kind": "BATCH", "operations": {}}, "operations"),
        ({"reference": "a", "kind": "BATCH", "operations": [{}], "dry_run": True}, "dry_run"),
        ([], "body"),
    ],
)
def test_a_malformed_collective_names_the_field(api, body, field):
    answer = api.post(URL, body)
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, field)
    assert not Collective.objects.exists()


@pytest.mark.parametrize("count", [100_001, 20_000_000])
def test_more_than_100000_rows_are_refused(api, count):
    answer = post_raw(
        api, b'{"reference": "a", "kind": "BATCH", "operations": [0%s]}' % (b",0" * (count - 1))
    )
    assert (answer.status_code, "100,000 rows" in answer.json()["detail"]) == (413, True)


def test_more_than_64_mb_is_refused_unread(api):
    answer = post_raw(api, b"{}", CONTENT_LENGTH=str(64 * 2**20 + 1))
    assert (answer.status_code, "64 MB" in answer.json()["detail"]) == (413, True)


def test_qualifying_the_last_anomaly_ends_the_alert(api):
    batch = finished(api, post_batch(api, [payment(1, amount=""), payment(2, amount="")]))
    first, last = (f"/api/v1/anomalies/{anomaly['id']}/qualify/" for anomaly in anomalies_of(api, batch))

    free_text = api.post(first, {"reason": "we phoned them"})
    assert (free_text.status_code, "RESUBMITTED, DUPLICATE" in free_text.json()["detail"]) == (400, True)
    assert api.post(first, {"reason": "NOT_DUE", "note": "test row"}).json()["state"] == "qualified"
    assert api.post(first, {"reason": "OTHER"}).status_code == 409
    assert open_alerts().filter(type="collective.anomalies").exists()
    api.post(last, {"reason": "OTHER"})
    assert not open_alerts().exists()
    assert api.get("/api/v1/anomalies/", {"state": "open"}).json()["results"] == []


def test_an_auditor_sees_no_cpf_or_account_of_an_anomaly(api, api_as, staff):
    merchant = {"document": CPF, "name": "Feirante"}
    batch = finished(api, post_batch(api, [payment(1, merchant=merchant, scheme="x")]))
    [anomaly] = anomalies_of(api, batch)
    page = f"/admin/collectives/anomaly/{anomaly['id']}/change/"
    assert anomaly["content"]["merchant_document"] == CPF and CPF in staff("operator").get(page).text

    auditor = api_as("auditor")
    for answer in (auditor.get("/api/v1/anomalies/"), staff("auditor").get(page)):
        assert answer.status_code == 200 and CPF not in answer.text and "123456" not in answer.text
    assert auditor.get(f"{URL}{batch['id']}/refused-rows/").status_code == 403


def test_withdrawing_stops_what_has_not_left_and_what_has_not_been_entered(api, rail, monkeypatch):
    monkeypatch.setattr(sweeps, "SHARE", 2)
    answer = post_batch(api, [payment(0), payment(1, hold=True), *(payment(n) for n in range(2, 8))])
    ticks.run(lots.STEP)
    rail.send()
    api.post("/api/v1/operations/", payment(5))
    ticks.run(lots.STEP)

    api.post(f"{URL}{answer.json()['id']}/withdraw/", {"reason": "DUPLICATE"})
    work()

    batch = finished(api, answer)
    assert (counts(batch), batch["sweeps"][0]["count"]) == (("done", 8, 6, 2), 3)
    assert causes(api, batch) == [(7, "WITHDRAWN"), (8, "WITHDRAWN")]
    assert list(Operation.objects.order_by("reference").values_list("state", "transfer__state")) == [
        ("validee", "SENDING"),
        ("annulee", None),
        ("validee", "SENDING"),
        *[("close", "WITHDRAWN")] * 2,
        ("validee", "QUEUED"),
    ]
