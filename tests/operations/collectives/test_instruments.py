import pytest

from operations.models import Operation
from tests.fixtures.kernel import published
from tests.operations.collectives.calls import anomalies_of, causes, counts, finished, holder

pytestmark = pytest.mark.usefixtures("small_lots")

MILLION = 1_000_000
OUTCOMES = "operations.denouement-declinaison"


def post(api, holders, **fields):
    head = {
        "reference": "c-1",
        "kind": "DISTRIBUTION",
        "instrument": "FUND-A",
        "event": "ev-7",
        "price": "0.335",
    }
    return api.post("/api/v1/collectives/", {**head, "holders": holders, **fields})


def post_exchange(api, holders, **fields):
    return post(api, holders, kind="EXCHANGE", absorbed=3, granted=2, price="9.00", **fields)


def amounts():
    return dict(Operation.objects.values_list("reference", "amount"))


def test_a_distribution_pays_each_holder_and_cites_the_instruments_event(api):
    holders = [
        holder(1, MILLION),
        holder(2, MILLION),
        holder(3, 10),
        holder(4, -1),
        holder(1, 5),
        holder(6, 10**8),
    ]
    collective = finished(api, post(api, holders))

    assert (counts(collective), collective["total"]) == (("done", 6, 3, 3), "34.17")
    assert amounts() == {"ev-7/h1": 34, "ev-7/h2": 33, "ev-7/h6": 3350}
    assert causes(api, collective) == [(3, "NOTHING_DUE"), (4, "INVALID"), (5, "REPEATED")]
    facts = published("operations.cycle-de-vie")
    assert {(fact["causaliteReference"], fact["initiateur"], fact["categorie"]) for fact in facts} == {
        ("ev-7", "INSTRUMENT", "DISTRIBUTION")
    }
    [outcome] = published(OUTCOMES)
    assert (outcome["instrumentRef"], outcome["evenementInstrumentRef"]) == ("FUND-A", "ev-7")
    assert (outcome["porteursTraites"], outcome["porteursEnAnomalie"]) == (3, 3)


def test_an_exchange_grants_units_and_pays_the_fractions(api):
    holders = [
        holder(1, 10 * MILLION),
        holder(2, 3 * MILLION, account=None),
        holder(3, MILLION // 2),
        holder(4, 0),
    ]
    collective = finished(api, post_exchange(api, holders))

    allotments = api.get("/api/v1/allotments/", {"collective": collective["id"]}).json()["results"]
    assert sorted((row["reference"], row["granted_upm"], row["amount"]) for row in allotments) == [
        ("ev-7/h1", 6 * MILLION, "6.00"),
        ("ev-7/h2", 2 * MILLION, "0.00"),
        ("ev-7/h3", 0, "3.00"),
    ]
    [outcome] = published(OUTCOMES)
    totals = [outcome[name] for name in ("partsAbsorbeesUpm", "partsAttribueesUpm", "rompusRegleCt")]
    assert totals == [13_500_000, 8 * MILLION, 900]
    assert set(Operation.objects.values_list("state", flat=True)) == {"validee"}


def test_a_second_collective_for_the_event_serves_only_those_left_out(api):
    wrong = holder(2, 4 * MILLION, holder={"document": "1", "name": "Titular"})
    first = finished(api, post_exchange(api, [holder(1, 10 * MILLION), wrong]))
    assert anomalies_of(api, first)[0]["errors"][0]["field"] == "holder.document"

    second = finished(
        api, post_exchange(api, [holder(1, 10 * MILLION), holder(2, 4 * MILLION)], reference="c-2")
    )
    assert causes(api, second) == [(1, "ALREADY_SERVED")]
    assert [outcome["partsAbsorbeesUpm"] for outcome in published(OUTCOMES)] == [10 * MILLION, 4 * MILLION]


@pytest.mark.parametrize(
    "body",
    ["outcome=FAILED", "outcome=FAILED&outcome=SETTLED", '{"outcome": "FAILED",}', "'{outcome:FAILED}'"],
)
def test_a_failure_that_curl_sends_as_a_form_does_not_close_a_collective(api, institution, body):
    answer = post(api, [holder(1, MILLION)])
    finished(api, answer)
    settle, form = f"/api/v1/collectives/{answer.json()['id']}/settle/", "application/x-www-form-urlencoded"
    assert api.generic("POST", settle, body, content_type=form).status_code == 400
    assert Operation.objects.get().state == "validee"
    assert api.generic("POST", settle, "receipt=1", content_type=form).status_code == 200


@pytest.mark.parametrize("body", [{"outcome": "FAILED"}, {"status": "FAILED"}])
def test_a_collective_reported_as_failed_is_not_closed_as_paid(api, body):
    answer = post(api, [holder(1, MILLION)])
    finished(api, answer)
    settle = f"/api/v1/collectives/{answer.json()['id']}/settle/"

    assert (api.post(settle, body).status_code, Operation.objects.get().state) == (400, "validee")
    assert (api.post(settle, {"outcome": "SETTLED"}).status_code, Operation.objects.get().state) == (
        200,
        "close",
    )


def test_one_call_settles_a_whole_collective(api):
    answer = post(api, [holder(n, MILLION) for n in range(4)])
    settle = f"/api/v1/collectives/{answer.json()['id']}/settle/"
    assert api.post(settle).status_code == 409
    finished(api, answer)

    assert api.post(settle).json()["sweeps"][0]["count"] == 4
    assert set(Operation.objects.values_list("state", flat=True)) == {"close"}
    assert api.post(settle).status_code == 409


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"price": 0.5}, "price"),
        ({"price": "1,5"}, "price"),
        ({"event": ""}, "event"),
        ({"payment_date": "2027-02-26"}, "payment_date"),
        ({"kind": "EXCHANGE", "absorbed": 0, "granted": 1}, "absorbed"),
        ({"holders": [holder(1, 2**62), holder(2, 2**62)]}, "holders"),
    ],
)
def test_bad_terms_refuse_the_whole_collective(api, fields, field):
    answer = post(api, **{"holders": [holder(1, MILLION)], **fields})
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, field)
    assert api.get("/api/v1/collectives/").json()["results"] == []
