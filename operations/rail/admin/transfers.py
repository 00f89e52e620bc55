"""The queue: operations as the rail sees them, and the answers that it owes on the domicile leg."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from operations import selectors
from operations.admin.commands import changed
from operations.models import Operation
from operations.rail import answers
from operations.rail.admin.cells import TONES, explained
from operations.rail.admin.commands import TransferCommands
from operations.rail.forwarding import MAY_BE_CREDITED
from operations.rail.models import Answer, RailState, Transfer
from operations.rail.selectors import NOT_SEALED
from slc.kernel.access.roles import Scope
from slc.kernel.admin.base import ScopedAdmin
from slc.kernel.admin.columns import amount_column, link_column, state_badge, state_column
from slc.kernel.admin.commands import Call, command
from slc.kernel.admin.filters import DayRangeFilter
from slc.kernel.admin.panels import Panel, code, history_panel, link_to, moment


def _said(transfer: Transfer) -> str:
    told = explained(f"{transfer.codes} {transfer.occurrence} {transfer.later_occurrence}")
    contradicted = str(_("Contradictory results")) if transfer.contradicted else ""
    error = gettext(transfer.error) if transfer.error == MAY_BE_CREDITED else code(transfer.error)
    parts = [transfer.get_park_reason_display(), contradicted, told, error]
    return format_html_join(". ", "{}", ((part,) for part in parts if part))


def rail_panel(transfer: Transfer) -> Panel:
    cells: dict[Any, Any] = {
        _("Rail state"): state_badge(transfer, TONES),
        _("Settlement date"): transfer.settlement_date,
        _("File"): link_to(transfer.file),
        _("Control number"): transfer.control_number,
        "NUliquid": transfer.nuliquid or None,
        _("Refusals"): transfer.attempts,
        _("Last answer"): _said(transfer) or None,
    }
    return Panel(_("On the rail"), list(cells), [list(cells.values())])


class FaultFilter(admin.SimpleListFilter):
    title, parameter_name = _("fault"), "fault"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("not_sealed", _("Its file could not be built"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(NOT_SEALED) if self.value() == "not_sealed" else queryset


@admin.register(Transfer)
class TransferAdmin(TransferCommands, ScopedAdmin):
    read_scope = Scope.RAIL_READ
    total_field = "amount"
    list_display = ("operation", "category", "value", "settlement_date", "status", "attempts", "last_answer")
    list_filter = ("state", "category", "contradicted", FaultFilter, ("settlement_date", DayRangeFilter))
    list_filter_submit = True
    list_select_related = ("operation",)
    sortable_by = ()
    search_fields = ("control_number",)
    search_help_text = _("Reference, NUliquid, CPF, CNPJ or merchant")
    fields = (("its_operation", "category", "value"), ("payment_date", "next_attempt"))
    readonly_fields = ("its_operation", "value", "next_attempt")

    value = amount_column("amount", _("amount"))
    status = state_column(TONES)
    its_operation = link_column("operation", _("operation"))

    @admin.display(description=_("next attempt"))
    def next_attempt(self, transfer: Transfer) -> str:
        return moment(transfer.due_at if transfer.state == RailState.QUEUED else None)

    @admin.display(description=_("last answer"))
    def last_answer(self, transfer: Transfer) -> str:
        return _said(transfer) or "—"

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if search_term.strip():
            queryset = queryset.filter(pk__in=Operation.objects.filter(selectors.matching(search_term)))
        return queryset, False

    def panels(self, request: HttpRequest, transfer: Transfer) -> list[Panel]:
        return [rail_panel(transfer), history_panel(transfer.operation)]


@admin.register(Answer)
class AnswerAdmin(ScopedAdmin):
    read_scope = Scope.RAIL_READ
    list_display = ("notice", "meaning", "status", "refusal")
    list_filter = ("state",)
    list_select_related = ("notice__operation",)
    fields = (("its_operation", "meaning", "status"), ("control_number", "its_file", "refusal"))
    readonly_fields = ("its_operation", "meaning", "status", "its_file", "refusal")

    status = state_column(TONES)
    its_file = link_column("file", _("file"))

    @admin.display(description=_("operation"))
    def its_operation(self, answer: Answer) -> str:
        return link_to(answer.notice.operation)

    @admin.display(description=_("occurrence"))
    def meaning(self, answer: Answer) -> str:
        return explained(answer.occurrence)

    @admin.display(description=_("error codes"))
    def refusal(self, answer: Answer) -> str:
        return explained(answer.codes) or "—"

    @command(
        _("Send again"),
        scope=Scope.RAIL_OPERATE,
        when=lambda answer: answer.state == Answer.State.REFUSED,
        bulk=True,
        icon="replay",
    )
    def send_again(self, call: Call, refused: QuerySet[Answer]) -> str:
        return changed(answers.send_again(refused, actor=call.actor, now=call.now))
