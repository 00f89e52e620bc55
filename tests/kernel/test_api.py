from datetime import timedelta

import pytest
from django.utils import timezone

from slc.kernel.access.models import ApiKey
from slc.kernel.api import throttling
from tests.site.routes import routes

EVENTS = "/api/v1/events/"


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer nope.nope", "Basic YTpi", "Bearer \xe9\x00"])
def test_a_request_without_a_good_token_gets_401(db, client, header):
    answer = client.get(EVENTS, headers={"Authorization": header} if header else {})
    assert (answer.status_code, answer["Content-Type"]) == (401, "application/problem+json")


def test_only_a_hash_of_the_token_is_kept(api):
    assert api.token.split(".")[1] not in str(list(ApiKey.objects.values()))


@pytest.mark.parametrize("change", [{"revoked": True}, {"expiry_date": timezone.now() - timedelta(1)}])
def test_a_revoked_or_expired_key_stops_working(api, change):
    assert api.get(EVENTS).status_code == 200
    ApiKey.objects.update(**change)
    assert api.get(EVENTS).status_code == 401


def test_a_missing_scope_is_named(api_as):
    answer = api_as("legal").get(EVENTS)
    assert answer.status_code == 403
    assert "events:read" in answer.json()["detail"]


def test_a_key_past_its_rate_gets_429_and_retry_after(api_as, monkeypatch):
    monkeypatch.setattr(throttling, "PERIOD_SECONDS", 10**7)
    limited, other = api_as(rate_limit=2), api_as(rate_limit=2)
    answers = [limited.get(EVENTS) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert int(answers[-1]["Retry-After"]) > 0
    assert other.get(EVENTS).status_code == 200


@pytest.mark.parametrize(("address", "status"), [("/api/v1/nothing/", 404), (f"{EVENTS}?channel=%00", 400)])
def test_a_bad_address_gets_a_problem(api, address, status):
    assert api.get(address).json()["status"] == status


@pytest.mark.parametrize(
    ("method", "status"), [("GET", 301), ("HEAD", 301), ("POST", 308), ("PATCH", 308), ("DELETE", 308)]
)
@pytest.mark.parametrize("to_https", [False, True], ids=["final slash", "https"])
def test_a_redirect_keeps_a_write_a_write(db, client, settings, to_https, method, status):
    settings.SECURE_SSL_REDIRECT = to_https
    answer = client.generic(method, "/api/v1/webhooks/" if to_https else "/api/v1/webhooks")
    assert answer.status_code == status
    assert answer["Location"] == ("https://testserver" if to_https else "") + "/api/v1/webhooks/"


@pytest.mark.parametrize(
    ("route", "name"),
    [
        ("alerts", "open"),
        ("webhooks", "active"),
        ("cjur/processamentos", "em_revisao"),
        ("cjur/configuracoes", "vigente"),
    ],
)
def test_a_filter_that_is_neither_true_nor_false_is_refused(api, route, name):
    answer = api.get(f"/api/v1/{route}/", {name: "sim"})
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, name)


@pytest.mark.parametrize(
    ("spellings", "count"), [("true TRUE 1 yes", 6), ("false False 0 no", 0), (" null None", 6)]
)
def test_a_filter_is_true_false_or_absent_in_the_usual_spellings(api, spellings, count):
    for value in spellings.split(" "):
        assert len(api.get("/api/v1/cjur/configuracoes/", {"vigente": value}).json()["results"]) == count


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("cjur/processamentos/?estdo=falho", "estado"),
        ("operations/?rail.state=PARKED", "rail_state"),
        ("operations/?paymentDate=2027-03-02", "payment_date"),
        ("operations/?Reference=order-1", "reference"),
        ("corrections/?operation_id=1", "operation"),
        ("windows/?categoria=CREDIT", "category"),
        ("events/?channels=operations.masse", "channel"),
        ("events/?cursor=5", "after"),
    ],
)
def test_a_misspelt_filter_does_not_list_every_row(api, query, meant):
    answer = api.get(f"/api/v1/{query}")
    assert answer.status_code == 400
    assert f"Did you mean `{meant}`?" in answer.json()["detail"]


@pytest.mark.parametrize(
    "query",
    [
        "cjur/processamentos/?estado=novo&estado=falho",
        "operations/?reference=a&reference=b",
        "windows/?category=CREDIT&category=DEBIT",
        "events/?channel=operations.masse&channel=operations.cycle-de-vie",
    ],
)
def test_a_filter_with_two_values_does_not_drop_the_first(api, query):
    assert "more than one value" in api.get(f"/api/v1/{query}").json()["detail"]


def test_every_list_takes_what_clients_add_to_an_address(api, institution):
    lists = [one.address for one in routes() if getattr(one.view, "actions", {}).get("get") == "list"]
    added = "?_=1700000000&t=1&format=json&page=1&page_size=50&ordering=id&limit=5&limit=9&cursor="
    assert len(lists) > 15
    assert [address for address in lists if api.get(address + added).status_code != 200] == []
    assert api.get("/api/v1/operations/?state=close&state=close").status_code == 200
    assert api.get(f"{EVENTS}?after=0&after=5&cursor=5").status_code == 200
