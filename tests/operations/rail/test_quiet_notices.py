"""No file of ours awaits a notice, so nothing else shows that they have stopped coming."""

from datetime import date
from functools import partial

import pytest
from django.utils import translation

from operations.rail import controls
from operations.rail.models import CalendarException
from slc.kernel.access.actors import SYSTEM
from tests.fixtures.kernel import standing_at


@pytest.fixture
def notice(rail):
    def arrive(when):
        rail.clock.set(when)
        rail.simulator.add_scenario("domicile_notice", 1)
        rail.run()

    return arrive


@pytest.fixture
def told(rail):
    return partial(standing_at, rail.clock, "rail.notices", "domicile.silent")


def test_two_whole_business_days_with_no_notice_alert_until_one_comes(notice, told):
    notice("2027-03-05 10:00")
    assert not told("2027-03-09 23:59")
    [alert] = told("2027-03-10 00:00")
    with translation.override("pt-br"):
        assert alert.message.startswith("Nenhum aviso de domicílio chega da Núclea desde 05/03/2027.")
    notice("2027-03-10 10:00")
    assert not told("2027-03-10 10:01")


def test_the_banks_calendar_the_setting_and_the_leg_decide(notice, told, settings, clock):
    assert not told("2027-03-01 10:00")
    notice("2027-03-01 10:00")
    CalendarException.objects.create(day=date(2027, 3, 2), is_business_day=False)
    assert not told("2027-03-04 10:00")
    for days, count in [(0, 0), (1, 1), (3, 0), (10**9, 0), (2, 1)]:
        settings.SLC_DOMICILE_SILENCE_DAYS = days
        assert len(told("2027-03-05 10:00")) == count, days
    controls.configure(legs=["acquirer"], actor=SYSTEM, now=clock.now)
    assert not told("2027-03-05 10:00")


def test_an_institution_that_never_had_a_notice_is_not_told(told):
    assert not told("2027-06-01 10:00")
