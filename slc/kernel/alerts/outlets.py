"""E-mail and chat: which of them take an alert, and how each is written to."""

import hashlib
import html
from collections.abc import Sequence

import httpx
from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils.translation import gettext as _

from slc.kernel.alerts.kinds import Severity
from slc.kernel.alerts.models import Alert

EMAIL = "email"
TIMEOUT_SECONDS = 10
SUBJECT_LENGTH = 150


class Undelivered(Exception):
    """Its message is safe to store and to log: it never holds the outlet's address."""


def taking(severity: str) -> list[str]:
    """Return the names of the outlets that take alerts of this severity."""
    rank = Severity.values.index
    names = []
    if settings.EMAIL_URL and rank(severity) >= rank(settings.SLC_ALERT_EMAIL_SEVERITY):
        names.append(EMAIL)
    if rank(severity) >= rank(settings.SLC_ALERT_CHAT_SEVERITY):
        names += _chats()
    return names


def send(outlet: str, alerts: Sequence[Alert]) -> None:
    """Send alerts of one role as one message, in the active language, or raise Undelivered."""
    try:
        if outlet == EMAIL:
            _mail(alerts)
        else:
            _post(outlet, alerts)
    # A malformed e-mail address raises ValueError, and must not hold up the other outlets.
    except (OSError, ValueError, httpx.HTTPError, httpx.InvalidURL) as error:
        raise Undelivered(type(error).__name__) from error


def _chats() -> dict[str, str]:
    # A chat's address is its password, so notices name it by a digest.
    return {
        f"chat {hashlib.sha256(url.encode()).hexdigest()[:8]}": url for url in settings.SLC_ALERT_CHAT_URLS
    }


def _mail(alerts: Sequence[Alert]) -> None:
    staff = User.objects.filter(is_active=True, groups__name=alerts[0].role).exclude(email="")
    recipients = sorted({*settings.SLC_ALERT_EMAILS, *staff.values_list("email", flat=True)})
    if not recipients:
        raise Undelivered("no recipient")
    worst = max(alerts, key=lambda alert: Severity.values.index(alert.severity))
    more = f" (+{len(alerts) - 1})" if len(alerts) > 1 else ""
    subject = f"[SLC] {_headline(worst)[:SUBJECT_LENGTH]}{more}"
    # Plain text only, so nothing that an alert quotes can become markup.
    EmailMessage(subject, _text(alerts), to=recipients, headers={"Auto-Submitted": "auto-generated"}).send()


def _post(outlet: str, alerts: Sequence[Alert]) -> None:
    if outlet not in _chats():
        raise Undelivered("no longer configured")
    # Chats read <...> as a link or a mention.
    text = html.escape(_text(alerts), quote=False)
    answer = httpx.post(_chats()[outlet], json={"text": text}, timeout=TIMEOUT_SECONDS)
    if not answer.is_success:
        raise Undelivered(f"HTTP {answer.status_code}")


def _headline(alert: Alert) -> str:
    ended = " ({})".format(_("already cleared")) if alert.cleared_at else ""
    return " ".join(f"{alert.get_severity_display()}: {alert.message}{ended}".split())


def _text(alerts: Sequence[Alert]) -> str:
    def entry(alert: Alert) -> str:
        page = alert.link or reverse("admin:alerts_alert_change", args=[alert.pk])
        return _headline(alert) + (f"\n{settings.SLC_PUBLIC_URL}{page}" if settings.SLC_PUBLIC_URL else "")

    return "\n\n".join(map(entry, alerts))
