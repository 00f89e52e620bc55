"""Processings, sentences, the review list and deliveries."""

import re
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from cjur import process_numbers, processing, reviews, selectors
from cjur.admin import panels
from cjur.admin.forms import DecisionForm
from cjur.classification.outcomes import Doubt, Origin, Outcome
from cjur.models import Delivery, Processing, Review, Sentence, State
from cjur.rereading import Rereading
from slc.kernel.access.roles import Scope
from slc.kernel.admin.base import ScopedAdmin
from slc.kernel.admin.columns import state_column
from slc.kernel.admin.commands import Call, command
from slc.kernel.admin.panels import Panel, Tone, history_panel, link_to, page_of

SHOWN_CHARACTERS = 50_000
_ESCAPE = re.compile(r"\\\\|\\u00([a-fA-F][0-9a-fA-F])")
TONES: dict[str, Tone] = {State.NEW: "busy", State.RUNNING: "busy", State.DONE: "good", State.FAILED: "bad"}


def _as_text(text: str | None) -> str:
    if text is None:
        return str(_("Not kept."))
    shown = Truncator(text.replace("\0", " ")).chars(SHOWN_CHARACTERS)
    return format_html('<div style="white-space: pre-wrap; overflow-wrap: anywhere">{}</div>', shown)


def _with_accents(body: bytes) -> str:
    """Many senders escape their accents. The body may be no JSON, so it is not decoded as such."""
    text = body.decode(errors="replace")
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[0], text)


def _doubts(review: Review) -> str:
    return "; ".join(str(Doubt(doubt).label) for doubt in review.doubts)


class EventAdmin(ScopedAdmin):
    read_scope = Scope.CJUR_READ

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return super().get_search_results(
            request, queryset, process_numbers.parse(search_term) or search_term
        )


class PartAdmin(EventAdmin):
    """A list whose rows open their processing's page, which has the whole story."""

    search_fields = ["processing__event_id", "processing__cnj"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("processing").defer("processing__body")

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        return HttpResponseRedirect(page_of(context["original"].processing))

    @display(description=_("process number"), ordering="processing__cnj")
    def process(self, row: Sentence | Review) -> str:
        return row.processing.cnj or row.processing.event_id


@admin.register(Processing)
class ProcessingAdmin(EventAdmin):
    list_display = ["event_id", "cnj", "outcome", "state_label", "reason", "received_at"]
    list_filter = ["state", "reason", "sentence__outcome", "received_at"]
    search_fields = ["event_id", "cnj", "movement_id"]
    fieldsets = [
        (
            None,
            {
                "fields": [
                    ("cnj", "movement_at"),
                    ("outcome", "national_code"),
                    ("rule", "review_item"),
                    "text",
                ]
            },
        ),
        (_("Processing"), {"fields": [("state", "reason"), ("attempts", "due_at")]}),
        (
            _("Event"),
            {"fields": [("event_id", "movement_id"), ("type", "scope"), ("occurred_at", "received_at")]},
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Processing]:
        return selectors.processings()

    def panels(self, request: HttpRequest, record: Processing) -> list[Panel]:
        return [
            panels.sentences(record),
            panels.effects(record),
            panels.deliveries(record),
            history_panel(record),
        ]

    state_label = state_column(TONES)

    @display(description=_("outcome"))
    def outcome(self, row: Processing) -> str:
        return str(Outcome(row.result["tipo"]).label) if row.result and "tipo" in row.result else "—"

    @display(description=_("origin and rule"))
    def rule(self, row: Processing) -> str:
        if not (row.result and "tipo" in row.result):
            return "—"
        return f"{Origin(row.result['origem']).label}: {row.result['regra']} ({row.result['versao_regra']})"

    @display(description=_("review item"))
    def review_item(self, row: Processing) -> str:
        review = getattr(row, "review", None)
        if review is None:
            return "—"
        return f"{_doubts(review)} ({_('open') if review.closed_at is None else _('closed')})"

    @display(description=_("movement's text"))
    def text(self, row: Processing) -> str:
        return _as_text(selectors.movement_text(row))

    @command(
        _("Confirm or overrule"),
        scope=Scope.CJUR_MANAGE,
        form=DecisionForm,
        help=_("The same outcome confirms the classification. Another one replaces it, and the Hub is told."),
        when=reviews.is_reviewable,
        icon="gavel",
    )
    def decide(self, call: Call, row: Processing) -> None:
        outcome, note, seen = (call.data[name] for name in ("outcome", "note", "seen"))
        reviews.decide(row.pk, outcome, note=note, seen=seen, actor=call.actor, now=call.now)

    @command(
        _("Retry"),
        scope=Scope.CJUR_MANAGE,
        when=lambda row: row.state == State.FAILED,
        bulk=True,
        icon="replay",
    )
    def retry(self, call: Call, rows: QuerySet[Processing]) -> str:
        count = processing.retry(rows, actor=call.actor, now=call.now)
        return _("Queued again: %(count)s.") % {"count": count}

    @command(
        _("Read again"),
        scope=Scope.CJUR_MANAGE,
        help=_(
            "Movements that alerted nobody under older rules are read under today's. "
            "Those that would alert go on the review list, and nothing else changes."
        ),
        when=lambda row: Rereading(Processing.objects.filter(pk=row.pk)).kept.exists(),
        bulk=True,
        icon="find_in_page",
    )
    def reread(self, call: Call, rows: QuerySet[Processing]) -> str:
        rereading = Rereading(rows)
        rereading.refuse_if_long()
        counts = {"read": rereading.kept.count(), "erased": rereading.erased.count()}
        counts["listed"] = len(list(rereading.send_to_review(actor=call.actor, now=call.now)))
        return (
            _("Read again: %(read)s. Sent to review: %(listed)s. Text already erased: %(erased)s.") % counts
        )

    @command(_("Overview"), scope=Scope.CJUR_READ, page=True, confirm=False, icon="monitoring")
    def overview(self, call: Call) -> TemplateResponse:
        figures = selectors.overview(now=call.now)
        context = {
            **self.admin_site.each_context(call.request),
            "title": _("Court events: overview"),
            "overview": figures,
            "panels": panels.overview(figures),
        }
        return TemplateResponse(call.request, "cjur/overview.html", context)


@admin.register(Sentence)
class SentenceAdmin(PartAdmin):
    list_display = [
        "process",
        "outcome",
        "occurred_at",
        "deadline_date",
        "assignee",
        "origin",
        "repeats",
    ]
    list_filter = ["outcome", "origin", "assignee", "queue"]

    @display(description=_("movement's time"), ordering="processing__movement_at")
    def occurred_at(self, row: Sentence) -> Any:
        return row.processing.movement_at


class OpenFilter(admin.SimpleListFilter):
    """Shows the open items unless asked for the closed ones."""

    title = _("state")
    parameter_name = "closed"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("1", _("closed"))]

    def choices(self, changelist: Any) -> Any:
        default, *others = super().choices(changelist)
        return [{**default, "display": _("open")}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Review]) -> QuerySet[Review]:
        return queryset.filter(closed_at__isnull=not self.value())


@admin.register(Review)
class ReviewAdmin(PartAdmin):
    list_display = ["process", "why", "opened_at", "closed_at", "closed_by"]
    list_filter = [OpenFilter]

    @display(description=_("doubts"))
    def why(self, row: Review) -> str:
        return _doubts(row)


@admin.register(Delivery)
class DeliveryAdmin(EventAdmin):
    list_display = ["received_at", "event_id", "attempt", "status", "refusal"]
    list_filter = ["status"]
    search_fields = ["event_id", "attempt"]
    fields = [
        ("received_at", "status"),
        ("processing_link", "refusal"),
        ("event_id", "type"),
        ("version", "instant"),
        "attempt",
        "signature",
        "refused_body",
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return Delivery.objects.defer("body")

    @display(description=_("processing"))
    def processing_link(self, row: Delivery) -> str:
        return link_to(row.processing)

    @display(description=_("refused body"))
    def refused_body(self, row: Delivery) -> str:
        return _as_text(None if row.body is None else _with_accents(bytes(row.body)))
