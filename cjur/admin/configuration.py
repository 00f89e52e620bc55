"""Configuration families and the court calendar."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from cjur import configuring, families, trials
from cjur.admin import differences
from cjur.admin.forms import DraftForm, PublishForm, RollBackForm, TableForm, as_typed
from cjur.classification import table_file
from cjur.models import Configuration, CourtPeriod
from slc.kernel.access.roles import Scope
from slc.kernel.admin.base import ScopedAdmin
from slc.kernel.admin.commands import Call, command
from slc.kernel.admin.panels import Panel, badge, details, link_to, page_of

_CODES_SHOWN = 50


def _tell_left_out(codes: list[int]) -> str:
    shown = ", ".join(map(str, codes[:_CODES_SHOWN]))
    if len(codes) > _CODES_SHOWN:
        shown += f" (+{len(codes) - _CODES_SHOWN})"
    message = _("These new codes were left out: %(codes)s. The text decides until you give them an outcome.")
    return message % {"codes": shown}


@admin.register(Configuration)
class ConfigurationAdmin(ScopedAdmin):
    read_scope = Scope.CJUR_READ
    list_display = ["family", "version", "standing", "owner", "author", "created_at"]
    list_filter = ["family", "in_force"]
    ordering = ["family", "-version"]
    fields = [("family", "version"), ("in_force", "owner"), ("author", "created_at"), "published_at", "shown"]

    def panels(self, request: HttpRequest, record: Configuration) -> list[Panel]:
        compared = [] if record.in_force else [differences.panel(record)]
        return [*compared, *super().panels(request, record)]

    @display(description=_("state"))
    def standing(self, row: Configuration) -> str:
        if row.in_force:
            return badge(_("In force"), "good")
        return badge(_("Out of force")) if row.published_at else badge(_("Draft"), "busy")

    @display(description=_("content"))
    def shown(self, row: Configuration) -> str:
        style = "white-space: pre-wrap; max-height: 18rem; overflow-y: auto"
        return format_html('<pre tabindex="0" style="{}">{}</pre>', style, as_typed(row))

    @command(_("Draft from this version"), scope=Scope.CJUR_MANAGE, form=DraftForm, icon="edit")
    def draft(self, call: Call, row: Configuration) -> HttpResponseRedirect:
        content = families.parse(call.data["conteudo"])
        owner = call.data["proprietario"]
        created = configuring.draft(row.family, content, owner=owner, actor=call.actor, now=call.now)
        return HttpResponseRedirect(page_of(created))

    @command(
        _("Try on past events"),
        scope=Scope.CJUR_MANAGE,
        when=lambda row: not row.in_force,
        confirm=False,
        icon="science",
    )
    def try_out(self, call: Call, row: Configuration) -> TemplateResponse:
        trial = trials.try_out(row, now=call.now)
        rows = [
            (link_to(item.processing), details(item.before), details(item.after)) for item in trial.changes
        ]
        context = {
            **self.admin_site.each_context(call.request),
            "title": _("Try on past events"),
            "configuration": row,
            "back": page_of(row),
            "trial": trial,
            "panels": [Panel(_("What would change"), [_("Event"), _("In force"), str(row)], rows)],
        }
        return TemplateResponse(call.request, "cjur/trial.html", context)

    @command(
        _("Publish"),
        scope=Scope.CJUR_MANAGE,
        form=PublishForm,
        help=_("It applies to events classified from now on. Earlier ones stay as they are."),
        when=lambda row: row.published_at is None,
        icon="publish",
    )
    def publish(self, call: Call, row: Configuration) -> None:
        configuring.publish(row, seen=call.data["seen"], actor=call.actor, now=call.now)

    @command(
        _("Roll back"),
        scope=Scope.CJUR_MANAGE,
        form=RollBackForm,
        help=_("The version that this one replaced comes back into force."),
        when=lambda row: row.in_force and row.replaced_id is not None,
        icon="undo",
    )
    def roll_back(self, call: Call, row: Configuration) -> HttpResponseRedirect:
        return HttpResponseRedirect(page_of(configuring.roll_back(row, actor=call.actor, now=call.now)))

    @command(_("Load a national table"), scope=Scope.CJUR_MANAGE, form=TableForm, page=True, icon="upload")
    def load_table(self, call: Call) -> Any:
        content = call.data["file"].read(table_file.MAX_BYTES + 1)
        loaded = configuring.load_national_table(content, actor=call.actor, now=call.now)
        if loaded.left_out:
            messages.warning(call.request, _tell_left_out(loaded.left_out))
        if loaded.draft:
            return HttpResponseRedirect(page_of(loaded.draft))
        return _("Nothing changed.") if loaded.left_out else _("The table in force has all of this.")


@admin.register(CourtPeriod)
class CourtPeriodAdmin(ScopedAdmin):
    read_scope = Scope.CJUR_READ
    edit_scope = Scope.CJUR_MANAGE
    can_delete = True
    list_display = ["description", "first_date", "last_date", "court", "is_open"]
    search_fields = ["description", "court"]
    ordering = ["-first_date"]
