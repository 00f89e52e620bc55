"""Requests that could be taken for something that their sender did not mean."""

import json

import httpx
import pytest

from operations.models import Operation
from tests.fixtures.rail import order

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


def test_a_dry_run_that_is_off_or_only_reads_changes_nothing(api):
    assert api.post(f"{URL}?dry_run=false", order()).status_code == 201
    assert len(api.get(f"{URL}?dry_run=true").json()["results"]) == 1
