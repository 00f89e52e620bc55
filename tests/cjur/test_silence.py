"""CJUR has stopped, or all that it sends is refused. Sentences are then missed, so someone must be told."""

from datetime import date
from functools import partial

import pytest
from django.utils import translation

from cjur.models import CourtPeriod
from tests.cjur.court import SECRET
from tests.fixtures.kernel import alerts, standing_at


@pytest.fixture
def told(clock):
    """`told("2027-03-04 00:00")` gives the alerts that stand at that time."""
    return partial(standing_at, clock, "cjur.silence", "cjur.silent")


@pytest.mark.parametrize(
    ("last", "first_day"),
    [
        ("2027-03-01 10:00", "2027-03-04"),
        ("2027-03-01 23:30", "2027-03-04"),
        ("2027-03-05 10:00", "2027-03-10"),
        ("2027-03-06 10:00", "2027-03-10"),
        ("2028-02-25 10:00", "2028-03-03"),
        ("2027-12-20 10:00", "2027-12-23"),
    ],
    ids=["monday", "tuesday in UTC", "friday", "saturday", "before carnival", "in the recess"],
)
def test_two_whole_working_days_with_no_delivery_alert(court, clock, told, last, first_day):
    clock.set(last)
    court.take()
    clock.set(f"{first_day} 00:00")
    first = clock.now
    assert not told(clock.advance(seconds=-1))
    assert [alert.role for alert in told(first)] == ["legal"]


@pytest.mark.parametrize("fault", [{"secret": "the-old-one"}, {"skew": 600}])
def test_refused_signatures_do_not_break_the_silence_and_a_good_one_does(court, told, fault):
    court.take()
    assert told("2027-03-04 10:00")
    assert court.post(court.event(), **fault).status_code == 401
    [alert] = told("2027-03-08 10:00")
    with translation.override("pt-br"):
        assert alert.message.startswith("Nenhuma movimentação chega da CJUR desde 01/03/2027.")
    court.take()
    assert not told("2027-03-08 10:01")
    assert [data["last_date"] for data in alerts("cjur.silent")] == ["2027-03-01"]


@pytest.mark.parametrize("first", ["movimentacao.capturada", "movimentacao.nova"])
def test_nor_do_events_of_another_type(court, clock, told, first):
    court.post({**court.event(), "tipo": first})
    clock.set("2027-03-03 10:00")
    assert court.post({**court.event(), "tipo": "movimentacao.nova"}).status_code == 202
    assert [alert.data for alert in told("2027-03-04 10:00")] == [{"last_date": "2027-03-01"}]


def test_an_installation_that_never_had_a_delivery_is_not_told(court, told):
    assert not told("2027-06-01 10:00")


@pytest.mark.parametrize(("days", "count"), [(0, 0), (3, 1), (4, 0), (10**9, 0)])
def test_the_setting_gives_the_days_or_turns_it_off(court, told, settings, days, count):
    settings.SLC_CJUR_SILENCE_DAYS = days
    court.take()
    assert len(told("2027-03-05 10:00")) == count


@pytest.mark.parametrize(("closed", "count"), [("", 0), ("826", 1)])
def test_only_a_day_on_which_every_court_is_closed_does_not_count(court, told, closed, count):
    court.take()
    day = date(2027, 3, 2)
    CourtPeriod.objects.create(first_date=day, last_date=day, court=closed, is_open=False)
    assert len(told("2027-03-04 10:00")) == count


@pytest.mark.parametrize(
    ("secrets", "fault", "cause"),
    [
        ([], {}, "SLC_CJUR_SECRETS is not set"),
        ([SECRET], {"assinatura": None}, "is missing or malformed"),
        ([SECRET], {"secret": "the-old-one"}, "None of SLC_CJUR_SECRETS"),
        ([SECRET], {"skew": -600}, "five minutes from this machine's clock"),
    ],
)
def test_the_log_says_why_a_signature_is_refused_and_the_answer_does_not(
    court, settings, caplog, secrets, fault, cause
):
    settings.SLC_CJUR_SECRETS = secrets
    answer = court.post(court.event(), **fault)
    assert (answer.status_code, cause in caplog.text, cause in answer.text) == (401, True, False)


def test_the_overview_and_the_metrics_give_the_last_delivery(court, api, clock):
    def figures():
        lines = api.get("/metrics").text.splitlines()
        ages = [line.split()[1] for line in lines if line.startswith("slc_cjur_last_delivery_age_seconds")]
        return api.get("/api/v1/cjur/visao-geral/").json()["ultima_entrega_em"], ages

    assert figures() == (None, [])
    court.take()
    clock.advance(hours=2)
    assert figures() == ("2027-03-01T10:00:00-03:00", ["7200.0"])
