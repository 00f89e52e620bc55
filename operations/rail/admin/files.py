from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from operations.rail import attestations, manual, recovery
from operations.rail.admin import forms
from operations.rail.admin.cells import TONES, explained
from operations.rail.causes import CAUSES
from operations.rail.models import Attestation, File
from slc.kernel.access.roles import Scope
from slc.kernel.admin.base import ScopedAdmin
from slc.kernel.admin.columns import brl, link_column, state_badge, state_column
from slc.kernel.admin.commands import Call, command
from slc.kernel.admin.filters import DayRangeFilter
from slc.kernel.admin.forms import ReasonForm
from slc.kernel.admin.panels import Panel, history_panel, link, link_to, page_of
from slc.kernel.api.views import attachment

OPERATE = Scope.RAIL_OPERATE
ROWS_SHOWN = 100


def download(file: File, call: Call) -> HttpResponse:
    return attachment(
        manual.download(file.pk, actor=call.actor, now=call.now), manual.name_for_a_person(file)
    )


def _exchanges(file: File) -> list[Panel]:
    offers = [
        (
            one.number,
            one.offered_at,
            one.get_transport_display(),
            one.get_outcome_display(),
            explained(" ".join(one.codes)),
        )
        for one in file.offers.order_by("-number")[:ROWS_SHOWN]
    ]
    returns = [
        (link_to(one), one.created_at, state_badge(one, TONES), one.records)
        for one in file.returns.order_by("pk")[:ROWS_SHOWN]
    ]
    return [
        Panel(_("Offers"), [_("Offer"), _("When"), _("Transport"), _("Outcome"), _("Error codes")], offers),
        Panel(_("Returns"), [_("File"), _("When"), _("State"), _("Records")], returns),
    ]


@admin.register(File)
class FileAdmin(ScopedAdmin):
    read_scope = Scope.RAIL_READ
    list_display = ("name", "direction", "kind", "status", "records", "value", "created_at")
    list_filter = ("direction", "state", "category", "transport", ("created_at", DayRangeFilter))
    list_filter_submit = True
    sortable_by = ()
    search_fields = ("name__startswith",)
    search_help_text = _("The start of a file's name")
    readonly_fields = ("status", "value", "signed_with", "original", "carried", "its_dead_letter")

    status = state_column(TONES)
    signed_with = link_column("certificate", _("signed with"))
    original = link_column("answers", _("answers"))

    def get_fields(self, request: HttpRequest, obj: File | None = None) -> list[Any]:
        assert obj is not None
        optional = {
            "signed_with": obj.certificate_id,
            "original": obj.answers_id,
            "carried": obj.settlement_date,
            "its_dead_letter": hasattr(obj, "dead_letter"),
            **{name: getattr(obj, name) for name in ("settlement_date", "receipt", "expected_at", "error")},
        }
        rows = [("status", "direction", "kind"), ("records", "value", "transport"), "created_at", "sha256"]
        return [*rows, *(name for name, value in optional.items() if value)]

    @admin.display(description=_("total"))
    def value(self, file: File) -> str:
        """Receipts, results and positions carry no amount of their own."""
        return brl(file.total or None)

    @admin.display(description=_("operations"))
    def carried(self, file: File) -> str:
        address = f"{reverse('admin:rail_transfer_changelist')}?file__exact={file.pk}"
        return link(address, _("Those that are in it now"))

    @admin.display(description=_("dead letter"))
    def its_dead_letter(self, file: File) -> str:
        return link_to(file.dead_letter, CAUSES.get(file.dead_letter.cause))

    def panels(self, request: HttpRequest, file: File) -> list[Panel]:
        recorded = [
            (link_to(one, one.get_outcome_display()), one.proposed_by, state_badge(one, TONES))
            for one in file.attestations.order_by("pk")
        ]
        return [
            *_exchanges(file),
            Panel(_("Recorded outcomes"), [_("Outcome"), _("Who"), _("State")], recorded),
            history_panel(file),
        ]

    @command(_("Download"), scope=Scope.RAIL_READ, confirm=False, icon="download")
    def download(self, call: Call, file: File) -> HttpResponse:
        return download(file, call)

    @command(
        _("Retransmit"),
        scope=OPERATE,
        help=_("Offers the same bytes under the same name once the window is open. Núclea refuses a repeat."),
        when=recovery.can_retransmit,
        icon="replay",
    )
    def retransmit(self, call: Call, file: File) -> None:
        recovery.retransmit(file.pk, actor=call.actor, now=call.now)

    @command(
        _("Mark as sent"),
        scope=OPERATE,
        form=ReasonForm,
        help=_("Say how you handed it to Núclea. Upload its returns when they come."),
        when=manual.can_carry,
        icon="outbox",
    )
    def mark_sent(self, call: Call, file: File) -> None:
        manual.mark_sent(file.pk, **call.data, actor=call.actor, now=call.now)

    @command(
        _("Record its outcome"),
        scope=OPERATE,
        form=forms.OutcomeForm,
        help=_("For a file that nothing else can settle. It counts once a second person approves it."),
        when=attestations.is_in_doubt,
        icon="support_agent",
    )
    def record_outcome(self, call: Call, file: File) -> HttpResponseRedirect:
        return HttpResponseRedirect(
            page_of(attestations.propose(file.pk, **call.data, actor=call.actor, now=call.now))
        )

    @command(_("Upload a return"), scope=OPERATE, form=forms.UploadForm, page=True, icon="upload")
    def upload(self, call: Call) -> HttpResponseRedirect:
        return HttpResponseRedirect(
            page_of(manual.upload(*call.data["file"], actor=call.actor, now=call.now))
        )

    @command(
        _("Dispatch now"), scope=OPERATE, help=_("Seals what is due and whose window is open."), page=True
    )
    def dispatch(self, call: Call) -> None:
        recovery.dispatch_again(actor=call.actor, now=call.now)

    @command(
        _("Resend"), scope=OPERATE, help=_("Offers again every file whose outcome is unknown."), page=True
    )
    def resend(self, call: Call) -> None:
        recovery.resend(actor=call.actor, now=call.now)

    @command(
        _("Poll"), scope=OPERATE, help=_("Looks for returns, and asks the REST API for statuses."), page=True
    )
    def poll(self, call: Call) -> None:
        recovery.poll_again(actor=call.actor, now=call.now)


def _is_proposed(attestation: Attestation) -> bool:
    return attestation.state == Attestation.State.PROPOSED


@admin.register(Attestation)
class AttestationAdmin(ScopedAdmin):
    read_scope = Scope.RAIL_READ
    list_display = ("file", "outcome", "status", "proposed_by", "proposed_at")
    list_filter = ("state",)
    list_select_related = ()
    fields = (
        ("status", "its_file"),
        "outcome",
        "evidence",
        "receipt",
        ("proposed_by", "proposed_at", "decided_by"),
    )
    readonly_fields = ("status", "its_file")

    status = state_column(TONES)
    its_file = link_column("file", _("file"))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Attestation]:
        return super().get_queryset(request).prefetch_related("file")

    def panels(self, request: HttpRequest, attestation: Attestation) -> list[Panel]:
        given = Panel(_("NUliquids"), [_("Control number"), "NUliquid"], list(attestation.nuliquids.items()))
        return [given, *_exchanges(attestation.file), history_panel(attestation.file)]

    @command(
        _("Approve"),
        scope=Scope.APPROVE,
        help=_("If Núclea did take a file that you record as not taken, its merchants are paid twice."),
        when=_is_proposed,
        icon="check",
    )
    def approve(self, call: Call, attestation: Attestation) -> None:
        attestations.approve(attestation, actor=call.actor, now=call.now)

    @command(_("Decline"), scope=(Scope.APPROVE, OPERATE), when=_is_proposed, icon="close")
    def decline(self, call: Call, attestation: Attestation) -> None:
        attestations.decline(attestation, actor=call.actor, now=call.now)
