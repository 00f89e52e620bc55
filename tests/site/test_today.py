import html
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from operations.rail import controls
from operations.rail.alerts import CUTOFF_NEAR, UNREACHABLE
from slc.kernel import money
from slc.kernel.access.actors import SYSTEM
from slc.kernel.access.roles import Role
from slc.kernel.alerts.models import Alert
from slc.kernel.alerts.services import acknowledge, raise_alert
from slc.kernel.models import Heartbeat
from slc.site.today import attention
from tests.fixtures.rail import INSTITUTION
from tests.site.afternoon import keep_scheduler_alive

OPERATORS = {
    "Parked operations",
    "Dead letters",
    "Divergences",
    "Open corrections",
    "Waiting for an account",
    "Held for validation",
    "Rows with an anomaly",
    "Suspended operations",
}
APPROVERS = {"Divergences", "Operations to approve", "File outcomes to approve"}
WORK_OF = {
    "operator": OPERATORS | {"Serious alerts to acknowledge"},
    "approver": APPROVERS,
    "compliance": {"Suspended operations"},
    "custodian": set(),
    "auditor": OPERATORS | APPROVERS | {"Serious alerts to acknowledge", "Sentences to acknowledge"},
    "legal": {"Court events to review", "Sentences to acknowledge"},
    "integrator": OPERATORS - {"Parked operations", "Dead letters", "Divergences"},
}


def today(client, **headers):
    return client.get("/admin/", headers=headers)


def listed(client, url):
    answer = client.get(url)
    assert answer.status_code == 200, f"{url} gave {answer}"
    return answer.context["cl"]


def test_each_role_sees_its_own_work_and_every_link_leads_to_what_was_counted(afternoon, staff):
    afternoon()
    visited = set()
    for role in Role.values:
        client = staff(role)
        page = today(client)
        assert {item.title for item in page.context["items"]} == WORK_OF[role], role
        assert ("Money by product" in page.text) == (role in ("operator", "approver", "auditor"))
        for item in page.context["items"]:
            if item.url not in visited:
                assert listed(client, item.url).result_count == item.records, item
            assert client.get(item.action_url).status_code == 200, (role, item)
            visited.add(item.url)

    client = staff("operator")
    settlement = today(client).context["settlement"]
    figures = [lane.unsent for lane in settlement.lanes()]
    figures += settlement.by_product()[-1][1] + [each for day in settlement.funding() for each in day.figures]
    for figure in filter(lambda figure: figure.operations, figures):
        rows = listed(client, figure.url).queryset
        assert (len(rows), sum(row.amount for row in rows)) == figure[:2], figure.url

    for alert in Alert.objects.distinct("type").order_by("type"):
        assert not alert.link or staff(alert.role).get(alert.link).status_code == 200, alert.link


def test_nobody_is_told_that_nothing_waits_while_an_error_or_a_sentence_does(
    institution, court, staff, clock
):
    def waiting(role):
        page = today(staff(role))
        assert ("Nothing is waiting" in page.text) == (not page.context["items"])
        return [(item.title, listed(staff(role), item.url).result_count) for item in page.context["items"]]

    raise_alert(CUTOFF_NEAR, now=clock.now, category="CREDIT", cutoff="17:30", operations=0, amount="0.00")
    assert waiting("operator") == waiting("legal") == []
    raise_alert(UNREACHABLE, now=clock.now, error="OSError")
    court.treat()
    assert (waiting("operator"), waiting("legal")) == (
        [("Serious alerts to acknowledge", 1)],
        [("Sentences to acknowledge", 1)],
    )
    acknowledge(Alert.objects.all(), actor=SYSTEM, now=clock.now)
    assert waiting("operator") == waiting("legal") == []


def test_the_sidebar_offers_each_role_only_pages_that_it_may_open(institution, staff, everyone, client):
    client.force_login(everyone)
    offered = {role: staff(role) for role in Role.values} | {"everyone": client}
    links = {
        name: {item["link"] for group in today(each).context["sidebar_navigation"] for item in group["items"]}
        for name, each in offered.items()
    }
    assert links["custodian"] == {
        "/admin/",
        "/admin/alerts/alert/",
        "/admin/custody/certificate/",
        "/admin/custody/nucleacertificate/",
    }
    for role in Role.values:
        assert {offered[role].get(link).status_code for link in links["everyone"] - links[role]} == {403}


def test_money_moves_from_column_to_column_and_out_of_what_is_to_fund(rail, submit, staff):
    client = staff("operator")

    def amounts():
        settlement = today(client).context["settlement"]
        funding = {str(day.day): day.figures[-1].amount for day in settlement.funding()}
        return [figure.amount for figure in dict(settlement.by_product())["Credit"]], funding

    submit(amount="1000.00"), submit(amount="234.56"), submit(amount="5.00", payment_date="2027-03-05")
    assert amounts() == ([123956, 0, 0, 0, 0], {"2027-03-02": 123456, "2027-03-05": 500})
    rail.send()
    assert amounts()[0] == [500, 123456, 0, 0, 0]
    rail.run()
    assert amounts() == ([500, 0, 123456, 0, 0], {"2027-03-02": 123456, "2027-03-05": 500})
    portuguese = today(client, **{"Accept-Language": "pt-BR"}).text
    assert "R$ 1.234,56" in portuguese
    assert "02/03/2027" in portuguese
    rail.run("2027-03-02 10:00")
    assert amounts() == ([500, 0, 0, 123456, 0], {"2027-03-02": 0, "2027-03-05": 500})


@pytest.mark.parametrize(
    ("now", "status", "countdown", "unsent"),
    [
        ("2027-03-01 16:50", "Open", "00:40:00", "1.00"),
        ("2027-03-01 17:10", "Near its cutoff", "00:20:00", "1.00"),
        ("2027-03-01 17:30", "Closed", "07:00:00", "3.00"),
        ("2027-03-06 12:00", "Closed", "36:30:00", "3.00"),
    ],
)
def test_a_window_counts_down_beside_what_must_still_leave_in_it(
    submit, staff, clock, now, status, countdown, unsent
):
    submit(amount="1.00"), submit(amount="2.00", payment_date="2027-03-03")
    clock.set(now)
    page = today(staff("operator"))
    credit = page.context["settlement"].lanes()[0]
    assert (credit.status, credit.countdown, money.plain(credit.unsent.amount)) == (status, countdown, unsent)
    assert ("Not a business day" in page.text) == ("03-06" in now)


def test_faults_of_the_installation_show_without_any_worker(db, staff, clock, rotate, nuclea_certificate):
    def faults():
        return html.unescape(
            " ".join(re.findall(r'class="slc-notice slc-\w+">([^<]+)', today(staff("operator")).text))
        )

    assert all(
        words in faults()
        for words in ("scheduler has stalled", "institution's record", "No certificate is active")
    )
    keep_scheduler_alive()
    controls.configure(**INSTITUTION, actor=SYSTEM, now=clock.now)
    rotate(not_after=clock.now + timedelta(days=40))
    assert faults() == ""
    clock.advance(days=15)
    Heartbeat.objects.create(name="rail.dispatch", ran_at=timezone.now(), error="KeyError")
    assert all(
        words in faults() for words in ("certificate ends on 2027-04-10", "failing or late: rail.dispatch")
    )


def test_the_number_of_queries_does_not_grow_and_counting_stops(submit, client, everyone, monkeypatch):
    monkeypatch.setattr(attention, "COUNT_LIMIT", 3)
    client.force_login(everyone)
    seen = []
    for _round in range(2):
        for _each in range(2):
            submit(), submit(category="DEBIT", scheme="025"), submit(hold=True)
        with CaptureQueriesContext(connection) as queries:
            [held] = today(client).context["items"]
        seen.append((len(queries), held.records, held.capped, held.amount))
    assert seen == [(seen[0][0], 2, False, 30050), (seen[0][0], 3, True, None)]
