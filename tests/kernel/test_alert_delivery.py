import json
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from slc.kernel import ticks
from slc.kernel.access import actors
from slc.kernel.access.roles import Role
from slc.kernel.access.services import set_email
from slc.kernel.alerts.kinds import Severity
from slc.kernel.alerts.models import Alert, Notice
from slc.kernel.alerts.services import clear, raise_alert
from slc.kernel.models import Heartbeat
from slc.kernel.webhooks.alerts import DOWN
from tests.concurrency import together

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def alert(db, clock):
    def raise_one(cause="a", host="hooks.example", **options):
        return raise_alert(DOWN, cause, now=clock.now, subscription=cause, host=host, **options)

    return raise_one


@pytest.fixture
def chat(endpoint, settings):
    server = endpoint()
    settings.SLC_ALERT_CHAT_URLS = [f"{server.url}/token-in-path"]
    return server


def notify():
    return ticks.run("alerts.notify")


def test_an_alert_reaches_a_real_smtp_server_once(inbox, alert, clock, settings):
    settings.SLC_PUBLIC_URL = "https://slc.example"
    for _tick in range(3):
        alert()
        notify()
        clock.advance(hours=1)
    [message] = inbox
    assert message["To"] == "desk@example.com"
    assert message["Subject"].startswith("[SLC] Warning: The webhook at hooks.example is failing.")
    assert "https://slc.example/admin/webhooks/subscription/a/change/" in message.get_content()

    clear(DOWN, "a", now=clock.now)
    alert()
    notify()
    assert len(inbox) == 2


@pytest.mark.django_db(transaction=True)
def test_three_wake_ups_send_one_message(inbox, alert):
    alert()
    assert sorted(together(notify, notify, notify)) == [0, 0, 1]
    assert len(inbox) == 1


def test_a_rolled_back_alert_is_not_sent(inbox, alert):
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        alert()
        raise ZeroDivisionError
    assert (notify(), inbox) == (0, [])


def test_staff_get_the_alerts_of_their_own_role_in_the_installations_language(
    inbox, alert, user, clock, settings
):
    settings.LANGUAGE_CODE = "pt-br"
    for role in "integrator", "legal":
        set_email(user(role), f"{role}@example.com", actor=actors.SYSTEM, now=clock.now)
    alert()
    notify()
    assert inbox[0]["To"] == "desk@example.com, integrator@example.com"
    assert "está falhando" in inbox[0].get_content()


@pytest.mark.parametrize(
    ("severity", "mails", "posts"), [("info", 0, 0), ("warning", 1, 0), ("error", 1, 1), ("critical", 1, 1)]
)
def test_severity_chooses_the_outlets(inbox, chat, alert, severity, mails, posts):
    alert(severity=Severity(severity))
    notify()
    assert (len(inbox), len(chat.received)) == (mails, posts)


def test_what_an_alert_quotes_stays_text(inbox, chat, alert):
    alert(host=f"{SCRIPT}\r\nBcc: other@example.com <!channel>", severity=Severity.ERROR)
    notify()
    [message] = inbox
    assert (message.get_content_type(), message["Bcc"]) == ("text/plain", None)
    assert SCRIPT in message.get_content()
    text = json.loads(chat.received[0].body)["text"]
    assert "&lt;script&gt;" in text
    assert "<" not in text


def test_a_malformed_address_is_shown_on_the_alert_and_holds_up_no_chat(inbox, chat, alert, settings):
    settings.SLC_ALERT_EMAILS = ["desk@example.com legal@example.com"]
    alert(severity=Severity.ERROR)
    assert (notify(), len(chat.received)) == (1, 1)
    assert Notice.objects.get(outlet="email").error == "ValueError"


def test_an_outlet_that_is_down_is_retried_and_repeats_no_other(inbox, chat, alert, clock):
    inbox.refusing = True
    alert(severity=Severity.ERROR)
    assert (notify(), notify()) == (1, 0)
    assert Notice.objects.get(outlet="email").error == "SMTPDataError"
    inbox.refusing = False
    clock.advance(minutes=1)
    notify()
    assert (len(inbox), len(chat.received)) == (1, 1)


def test_an_outlet_is_given_up_after_a_day_and_its_address_is_kept_nowhere(chat, alert, clock, caplog):
    chat.answer = lambda request: 500
    alert(severity=Severity.ERROR)
    for _day in range(3):
        notify()
        clock.advance(days=1)
    assert len(chat.received) == 2
    assert "token-in-path" not in str(list(Notice.objects.values())) + caplog.text


def test_a_burst_shares_messages_and_loses_none(inbox, alert):
    for number in range(60):
        alert(number, host=f"host{number}.example")
    while notify():
        pass
    assert len(inbox) == 3
    assert sum(message.get_content().count(".example is failing") for message in inbox) == 60


def test_the_monitor_is_called_only_while_every_step_is_well(db, endpoint, settings):
    monitor = endpoint()
    settings.SLC_HEARTBEAT_URL = f"{monitor.url}/ping"
    calls = []
    for error, age in [("", 0), ("KeyError", 0), ("", 16), ("", 1)]:
        beat = {"error": error, "ran_at": timezone.now() - timedelta(minutes=age)}
        Heartbeat.objects.update_or_create(name="outbox.number", defaults=beat)
        ticks.run("alerts.heartbeat")
        calls.append(len(monitor.received))
    assert calls == [1, 1, 1, 2]


def test_a_monitor_that_is_down_fails_no_step(db, endpoint, settings):
    settings.SLC_HEARTBEAT_URL = endpoint(lambda request: 503).url
    ticks.run("alerts.heartbeat")
    assert ticks.troubled_steps() == []


@pytest.mark.parametrize("role", Role.values)
def test_each_role_sees_its_own_alerts_and_an_auditor_all(role, alert, staff, api_as):
    for owner in Role.values:
        alert(owner)
        Alert.objects.filter(cause=owner).update(role=owner)
    expected = set(Role.values) if role == "auditor" else {role}
    listed = staff(role).get("/admin/alerts/alert/").context["cl"].result_list
    assert {row.role for row in listed} == expected
    assert {row["role"] for row in api_as(role).get("/api/v1/alerts/").json()["results"]} == expected


def test_acknowledging_leaves_the_alert_open_and_is_for_its_own_role(alert, staff, api_as):
    alert("a"), alert("b")
    first, second = Alert.objects.order_by("pk")
    assert api_as("legal").post(f"/api/v1/alerts/{first.pk}/acknowledge/").status_code == 404
    assert staff("legal").post(f"/admin/alerts/alert/{second.pk}/do/acknowledge/").status_code == 404

    integrator = api_as("integrator")
    assert (
        integrator.post(f"/api/v1/alerts/{first.pk}/acknowledge/")
        .json()["acknowledged_by"]
        .startswith("key:")
    )
    staff("integrator").post(f"/admin/alerts/alert/{second.pk}/do/acknowledge/")
    still_open = integrator.get("/api/v1/alerts/?open=true").json()["results"]
    assert [row["acknowledged_by"][:4] for row in still_open] == ["user", "key:"]
