"""What needs a person. Each kind of work is shown to those who can do it, and to auditors."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib import admin
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cjur import selectors as cjur
from cjur.alerts import SENTENCE
from operations import selectors as operations
from operations.choices import State
from operations.collectives import selectors as collectives
from operations.models import Operation
from operations.rail import selectors as rail
from reconciliation import selectors as reconciliation
from slc.kernel.access.actors import Actor
from slc.kernel.access.roles import Scope
from slc.kernel.admin.panels import Tone
from slc.kernel.alerts import services as alerts
from slc.kernel.alerts.kinds import Severity
from slc.kernel.webhooks.models import FAILURES_UNTIL_DOWN, Subscription

# Counting stops here, so that a backlog of a million costs what a thousand do.
COUNT_LIMIT = 1000


@dataclass(frozen=True)
class Work:
    title: str
    tone: Tone
    rows: QuerySet[Any]
    # The query that makes the model's list show those rows.
    filters: str
    amount_field: str = ""
    # The command that deals with one row, when it needs no look at the record first.
    command: str = ""


class Item(NamedTuple):
    title: str
    tone: Tone
    url: str
    records: int
    # There are more than `records`, so their amount is not known.
    capped: bool
    amount: int | None
    action: str
    action_url: str


def items_for(actor: Actor, *, now: datetime) -> list[Item]:
    """Return the work that is waiting, the most urgent first."""
    items = (_item(work, actor, scopes) for scopes, works in _work(actor, now).items() for work in works)
    return sorted(filter(None, items), key=lambda item: ["bad", "warning", "busy"].index(item.tone))


def _item(work: Work, actor: Actor, scopes: tuple[Scope, ...]) -> Item | None:
    page: Any = admin.site.get_model_admin(work.rows.model)
    if not (actor.can(*scopes, Scope.AUDIT_READ) and page.readable_by(actor)):
        return None
    rows = list(work.rows.order_by().values_list("pk", work.amount_field or "pk")[: COUNT_LIMIT + 1])
    if not rows:
        return None
    url, capped = f"{page.url('changelist')}?{work.filters}", len(rows) > COUNT_LIMIT
    amount = sum(abs(centavos) for _pk, centavos in rows) if work.amount_field and not capped else None
    command = page.commands[work.command] if work.command and actor.can(*scopes) else None
    action_url = page.url(command.name if command else "change", rows[0][0]) if len(rows) == 1 else url
    action = command.label if command else _("Review")
    return Item(work.title, work.tone, url, min(len(rows), COUNT_LIMIT), capped, amount, action, action_url)


def _work(actor: Actor, now: datetime) -> dict[tuple[Scope, ...], list[Work]]:
    """Return each kind of work, by the scopes of which any lets a person do it."""
    held = Operation.objects.filter(operations.WAITING["validation"])
    suspended = Operation.objects.filter(state=State.SUSPENDUE)
    down = Subscription.objects.filter(active=True, failures__gte=FAILURES_UNTIL_DOWN)
    unseen = alerts.unacknowledged(actor)
    return {
        (Scope.RAIL_OPERATE,): [
            Work(_("Parked operations"), "bad", rail.parked(), "state__exact=PARKED", "amount", "unpark"),
            Work(_("Dead letters"), "bad", rail.open_dead_letters(), "state__in=open,replaying"),
            Work(
                _("Files without an answer"),
                "bad",
                rail.unanswered_files(now=now),
                urlencode({"expected_at__lte": now.isoformat()}),
                "total",
            ),
        ],
        (Scope.RECONCILIATION_WRITE, Scope.APPROVE): [
            Work(
                _("Divergences"), "bad", reconciliation.open_divergences(), "state__exact=open", "difference"
            ),
            Work(
                _("Unmatched positions"),
                "warning",
                reconciliation.unmatched_positions(),
                "state__exact=unmatched",
            ),
        ],
        (Scope.APPROVE,): [
            Work(_("Contradictory results"), "bad", rail.contradicted(), "contradicted__exact=1", "amount"),
            Work(
                _("Operations to approve"),
                "warning",
                operations.awaiting_approval(),
                "waiting=approval",
                "amount",
            ),
            Work(
                _("Imports to approve"),
                "warning",
                collectives.awaiting_approval(),
                "state__exact=awaiting_approval",
            ),
            Work(
                _("File outcomes to approve"),
                "warning",
                rail.proposed_attestations(),
                "state__exact=proposed",
            ),
            Work(
                _("Positions to approve"),
                "warning",
                reconciliation.proposed_positions(),
                "state__exact=proposed",
            ),
        ],
        (Scope.OPERATIONS_WRITE,): [
            Work(_("Open corrections"), "warning", operations.open_cases(), "state__exact=open", "amount"),
            Work(
                _("Waiting for an account"),
                "warning",
                operations.awaiting_account(),
                "waiting=account",
                "amount",
                "fill",
            ),
            Work(_("Held for validation"), "busy", held, "waiting=validation", "amount"),
            Work(
                _("Imports left at the preview"),
                "busy",
                collectives.awaiting_confirmation(),
                "state__exact=preview",
            ),
            Work(_("Rows with an anomaly"), "busy", collectives.open_anomalies(), "state__exact=open"),
        ],
        (Scope.OPERATIONS_WRITE, Scope.COMPLIANCE): [
            Work(_("Suspended operations"), "busy", suspended, "state__exact=suspendue", "amount"),
        ],
        (Scope.CJUR_MANAGE,): [
            Work(_("Court events that failed"), "bad", cjur.failed_processings(), "state__exact=falho"),
            Work(
                _("Sentences to acknowledge"),
                "warning",
                unseen.filter(type=SENTENCE.code),
                f"status=new&type={SENTENCE.code}",
            ),
            Work(_("Court events to review"), "warning", cjur.open_reviews(), ""),
        ],
        (Scope.WEBHOOKS_MANAGE,): [Work(_("Failing webhooks"), "warning", down, "")],
        (Scope.ALERTS_ACKNOWLEDGE,): [
            Work(
                _("Serious alerts to acknowledge"),
                "bad",
                unseen.filter(severity__in=[Severity.ERROR, Severity.CRITICAL]),
                "status=new&severity__in=error,critical",
            )
        ],
    }
