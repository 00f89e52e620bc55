"""Cells and panels that several reconciliation pages share."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from operations.rail.admin.files import download
from operations.rail.models import DeadLetter, File
from reconciliation import selectors
from reconciliation.models import Divergence, Line, Share
from slc.kernel.admin.columns import brl, state_badge
from slc.kernel.admin.commands import Call
from slc.kernel.admin.panels import Panel, Tone, link, link_to

ROWS_SHOWN = 100

CYCLE_TONES: dict[str, Tone] = {
    "previewed": "busy",
    "confirmed": "busy",
    "reconciled": "good",
    "diverged": "bad",
    "qualified": "warning",
}
DIVERGENCE_TONES: dict[str, Tone] = {"open": "bad", "resolved": "good", "qualified": "warning"}


def list_url(model: str, **filters: Any) -> str:
    return f"{reverse(f'admin:reconciliation_{model}_changelist')}?{urlencode(filters)}"


def link_to_file(file_id: int | None, name: str) -> str:
    """Link to the auditor's page of a file that we sent."""
    return link(reverse("admin:reconciliation_sentfile_change", args=[file_id]), name) if file_id else "—"


def link_to_trace(operation: Any) -> str:
    return link(reverse("admin:reconciliation_trace_change", args=[operation.pk]), operation.reference)


def original(file: File, call: Call) -> HttpResponse:
    # Through the rail, which must know when an operator holds a file that has not left.
    return download(file, call)


def divergences_panel(divergences: Iterable[Divergence]) -> Panel:
    rows = [
        (
            link_to(one, one.get_kind_display()),
            one.counterparty,
            brl(one.difference),
            state_badge(one, DIVERGENCE_TONES),
            one.raised_at,
        )
        for one in divergences
    ]
    headers = [_("Kind"), _("Counterparty"), _("Difference"), _("State"), _("Raised at")]
    return Panel(_("Divergences"), headers, rows)


def lines_panel(title: str, lines: Iterable[Line]) -> Panel:
    rows = [
        (
            line.report.get_stage_display(),
            line.line_id,
            _("Refund") if line.refund else line.product_code or None,
            brl(line.amount),
            link_to(line.report),
        )
        for line in lines
    ]
    return Panel(title, [_("Stage"), _("Line"), _("Product"), _("Amount"), _("Reported in")], rows)


def strays_panel(letters: QuerySet[DeadLetter]) -> Panel:
    rows = [
        (record["key"], link_to(letter), letter.created_at)
        for letter in letters.prefetch_related("file")[:ROWS_SHOWN]
        for record in letter.records
        if record["cause"] in selectors.STRAY_CAUSES
    ]
    headers = [_("Control number or NUliquid"), _("Dead letter"), _("When")]
    return Panel(_("Records that we never sent"), headers, rows[:ROWS_SHOWN])


def files_panel(shares: QuerySet[Share], **filters: Any) -> Panel:
    """Return the latest files of those shares, each with a link to its operations, so filtered."""
    files: Any = shares.values("file", "file__name").annotate(**selectors.sums_of_shares()).order_by("-file")
    rows = [
        (
            link_to_file(row["file"], row["file__name"]),
            row["accepted_records"],
            brl(row["accepted_total"]),
            *(row[f"{outcome}_records"] for outcome in ("paid", "returned", "refused", "unanswered")),
            link(list_url("trace", file=row["file"], **filters), _("Operations")),
        )
        for row in files[: ROWS_SHOWN + 1]
    ]
    if len(rows) > ROWS_SHOWN:
        rows[-1] = (link(list_url("sentfile", **filters), _("All the files")), *[""] * 7)
    headers = [_("File"), _("Accepted"), _("Amount"), _("Paid"), _("Returned"), _("Refused"), _("Unanswered")]
    return Panel(_("Files"), [*headers, _("Records")], rows)
