"""Puts Today together for one person, with a fixed number of queries."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from cjur import selectors as cjur
from custody import selectors as custody
from slc.kernel.access.actors import Actor
from slc.kernel.access.roles import Scope
from slc.kernel.admin.panels import Panel, badge, link, link_to, page_of
from slc.kernel.alerts import services as alerts
from slc.nuclea import calendar
from slc.site.today import attention, faults
from slc.site.today.settlement import STAGES, Settlement, share_of_day

REFRESH_SECONDS = 15
ROWS = 8


def context(actor: Actor, *, now: datetime) -> dict[str, Any]:
    page = {
        "title": _("Today"),
        "now": now,
        "refresh_seconds": REFRESH_SECONDS,
        "troubles": list(faults.seen_by(actor, now=now)),
        "items": attention.items_for(actor, now=now),
        "panels": list(_panels(actor, now)),
    }
    if actor.can(Scope.RAIL_READ):
        settlement = Settlement(now=now)
        page |= {
            "settlement": settlement,
            "business_day": calendar.is_business_day(settlement.today, settlement.schedule.exceptions),
            "stages": STAGES,
            "hours": range(0, 25, 6),
            "now_share": share_of_day(now),
        }
    return page


def _panels(actor: Actor, now: datetime) -> Iterator[Panel]:
    rows = [
        (
            badge(alert.get_severity_display(), alert.tone),
            link(page_of(alert), alert.message),
            alert.raised_at,
        )
        for alert in alerts.unacknowledged(actor).order_by("-pk")[:ROWS]
    ]
    yield Panel(_("Latest alerts to acknowledge"), [_("Severity"), _("Alert"), _("When")], rows)
    if actor.can(Scope.CERTIFICATES_MANAGE):
        held = {_("Ours"): custody.last_activated(), _("Núclea's"): custody.nuclea_in_use(now=now)}
        ends = [(whose, link_to(one), one.ends_at) for whose, one in held.items() if one]
        yield Panel(_("Certificates"), [_("Whose"), _("Certificate"), _("Ends")], ends)
    if actor.can(Scope.CJUR_READ):
        deadlines = [
            (one.deadline_date, link_to(one), one.assignee) for one in cjur.upcoming_deadlines(now=now)[:ROWS]
        ]
        yield Panel(_("Nearest court deadlines"), [_("Deadline"), _("Sentence"), _("Team")], deadlines)
