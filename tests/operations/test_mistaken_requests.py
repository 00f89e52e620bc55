"""Requests that could be taken for something that their sender did not mean."""

import json

import httpx
import pytest

from operations.models import Operation
from tests.fixtures.rail import fresh, order

URL = "/api/v1/operations/"
JSON = "application/json"


def with_more(request, members):
    return json.dumps(request).removesuffix("}") + f", {members}}}"


@pytest.mark.django_db(transaction=True)
def test_a_client_that_follows_redirects_still_pays_without_the_final_slash(api, live_server):
    headers = {"Authorization": f"Bearer {api.token}"}
    address = live_server.url + URL.rstrip("/")
    answer = httpx.post(address, json=order(), headers=headers, follow_redirects=True)
    assert (answer.status_code, Operation.objects.count()) == (201, 1)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (with_more(order(), '"amount": "9000.00"'), "amount"),
        (with_more(order(hold=True), '"hold": false'), "hold"),
        (with_more(order(), '"\\u0061mount": "9000.00"'), "amount"),
        (json.dumps(order()).replace('"branch"', '"number": "777", "branch"'), "number"),
    ],
    ids=["amount", "hold", "escaped", "nested"],
)
def test_two_values_for_one_name_are_refused(api, body, name):
    answer = api.generic("POST", URL, body, content_type=JSON)
    assert (answer.status_code, Operation.objects.count()) == (400, 0)
    assert f"“{name}”" in answer.json()["detail"]


def test_the_same_value_twice_is_taken(api):
    answer = api.generic("POST", URL, with_more(order(), '"amount": "150.25"'), content_type=JSON)
    assert (answer.status_code, answer.json()["amount"]) == (201, "150.25")


@pytest.mark.parametrize("query", ["dry_run=true", "dry_run=1", "dry_run", "dry_run=true&dry_run=false"])
def test_a_dry_run_is_refused_by_a_route_that_has_none(api, query):
    batch = {"reference": "b", "kind": "BATCH", "operations": [order()]}
    for answer in (api.post(f"{URL}?{query}", order()), api.post(f"/api/v1/collectives/?{query}", batch)):
        assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, "dry_run")
    assert not Operation.objects.exists()


@pytest.mark.parametrize("media", [JSON, "application/x-www-form-urlencoded"])
@pytest.mark.parametrize("asked", [True, "true", 1])
def test_a_dry_run_in_the_body_of_an_action_is_refused(api, submit, media, asked):
    operation = submit(hold=True)
    body = json.dumps({"dry_run": asked})
    answer = api.generic("POST", f"{URL}{operation.pk}/validate/", body, content_type=media)
    assert (answer.status_code, fresh(operation).state) == (400, "garnie")


def test_a_dry_run_in_a_form_is_refused(api, submit):
    operation = submit(hold=True)
    address = f"{URL}{operation.pk}/validate/"
    encoded = api.generic("POST", address, "dry_run=true", content_type="application/x-www-form-urlencoded")
    multipart = api.post(address, {"dry_run": "true"}, format="multipart")
    assert (encoded.status_code, multipart.status_code, fresh(operation).state) == (400, 400, "garnie")


@pytest.mark.parametrize(
    ("media", "body"),
    [
        ("multipart/form-data", "no boundary"),
        ("application/x-www-form-urlencoded; charset=latin-1", "a=b"),
        ("application/x-www-form-urlencoded", "a=b&" * 2000),
    ],
    ids=["no boundary", "not UTF-8", "too many fields"],
)
def test_an_action_that_needs_no_body_takes_a_broken_form(api, submit, media, body):
    address = f"{URL}{submit(hold=True).pk}/validate/"
    assert api.generic("POST", address, body, content_type=media).status_code == 200


@pytest.mark.parametrize(
    ("media", "body"),
    [
        (JSON, '{"dry_run": true, "dry_run": false}'),
        ("application/x-www-form-urlencoded", "dry_run=true&dry_run=false"),
    ],
)
def test_a_second_value_does_not_turn_a_dry_run_off(api, submit, media, body):
    operation = submit(hold=True)
    answer = api.generic("POST", f"{URL}{operation.pk}/validate/", body, content_type=media)
    assert (answer.status_code, fresh(operation).state) == (400, "garnie")


def test_a_dry_run_in_the_body_of_an_order_or_a_batch_is_refused(api):
    batch = {"reference": "b", "kind": "BATCH", "operations": [order()]}
    for address, body in ((URL, order()), ("/api/v1/collectives/", batch)):
        assert api.post(address, {**body, "dry_run": True}).json()["errors"][0]["field"] == "dry_run"


@pytest.mark.parametrize("body", ['{"dry_run": false}', '{"dry_run": null}', "[1]", "{broken", "a=b"])
def test_an_action_that_needs_no_body_takes_any_other(api, submit, body):
    address = f"{URL}{submit(hold=True).pk}/validate/"
    assert api.generic("POST", address, body, content_type=JSON).json()["state"] == "validee"


@pytest.mark.parametrize(
    "body",
    [
        {"status": "FAILED"},
        {"result": "failed"},
        {"Outcome": "FAILED"},
        {"paid": False},
        {"status": "ERROR"},
        {"Situacao": "devolvido"},
        {"result": "not_paid"},
    ],
)
def test_a_failure_under_another_name_is_not_taken_for_paid(submit, act, body):
    operation = submit(category="DISTRIBUTION")
    answer = act(operation, "settle", **body)
    assert (answer.status_code, fresh(operation).state) == (400, "validee")
    assert answer.json()["detail"] == f"{next(iter(body))}: There is no such field. Did you mean `outcome`?"


@pytest.mark.parametrize(
    "body",
    [
        {"reason": "OTHER", "receipt": "ted-123", "notify": False, "tags": ["FAILED"]},
        {"status": "SETTLED", "paid": True},
        {"status": "OK", "result": "no error", "note": "Failed once"},
        {"outcome": "SETTLED", "first_attempt": "FAILED"},
    ],
)
def test_other_names_in_a_settlement_are_ignored(submit, act, body):
    assert act(submit(category="DISTRIBUTION"), "settle", **body).json()["state"] == "close"


def test_a_broken_settlement_is_not_taken_for_an_empty_one(api, submit):
    operation = submit(category="DISTRIBUTION")
    answer = api.generic("POST", f"{URL}{operation.pk}/settle/", '{"outcome": FAILED}', content_type=JSON)
    assert (answer.status_code, fresh(operation).state) == (400, "validee")


@pytest.mark.parametrize("typed", ["11222333000181", "11.222.333/0001-81", " 11 222 333 0001 81"])
def test_a_merchant_is_found_as_it_was_sent(api, submit, typed):
    submit(merchant={"document": typed, "name": "Padaria"})
    submit(merchant={"document": "52998224725", "name": "Outra"})
    for document in (typed, "52998224725"):
        api.post("/api/v1/merchant-blocks/", {"document": document, "reason": "OTHER"})
    for address, name in ((URL, "merchant_document"), ("/api/v1/merchant-blocks/", "document")):
        found = [len(api.get(address, {name: value}).json()["results"]) for value in (typed, "1", "./-")]
        assert found == [1, 0, 0]


def test_a_rail_state_that_does_not_exist_is_refused(api, submit):
    submit()
    assert len(api.get(URL, {"rail_state": "QUEUED"}).json()["results"]) == 1
    assert api.get(URL, {"rail_state": "PAID"}).json()["errors"][0]["field"] == "rail_state"


def test_a_dry_run_that_is_off_or_only_reads_changes_nothing(api):
    assert api.post(f"{URL}?dry_run=false", order()).status_code == 201
    assert len(api.get(f"{URL}?dry_run=true").json()["results"]) == 1
