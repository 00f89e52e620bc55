from typing import Any

from django.contrib import admin
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from slc.kernel.access import actors
from slc.kernel.access.roles import Scope
from slc.kernel.admin.base import ScopedAdmin
from slc.kernel.admin.commands import Call, command
from slc.kernel.admin.panels import Panel, badge, history_panel, link
from slc.kernel.alerts import services
from slc.kernel.alerts.models import Alert


class StatusFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "status"
    conditions = {
        "new": services.UNACKNOWLEDGED,
        "open": Q(cleared_at=None),
        "cleared": ~Q(cleared_at=None),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("new", _("Not acknowledged")), ("open", _("Not cleared")), ("cleared", _("Cleared"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Alert]) -> QuerySet[Alert]:
        return queryset.filter(self.conditions.get(self.value() or "", Q()))


@admin.register(Alert)
class AlertAdmin(ScopedAdmin):
    read_scope = Scope.ALERTS_READ
    list_display = ("level", "text", "role", "raised_at", "status", "remedy")
    list_display_links = ("text",)
    list_filter = (StatusFilter, "severity", "role")
    fields = ("text", "level", "status", "remedy", "type", "role", "raised_at", "cleared_at")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Alert]:
        return services.visible_to(actors.of(request))

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return [ExpressionWrapper(Q(cleared_at=None), BooleanField()).desc(), "-pk"]

    @admin.display(description=_("severity"))
    def level(self, alert: Alert) -> str:
        return badge(alert.get_severity_display(), alert.tone)

    @admin.display(description=_("alert"))
    def text(self, alert: Alert) -> str:
        return alert.message

    @admin.display(description=_("status"))
    def status(self, alert: Alert) -> str:
        if alert.cleared_at:
            return badge(_("Cleared"), "good")
        return badge(_("Acknowledged")) if alert.acknowledged_at else badge(_("Not acknowledged"), "warning")

    @admin.display(description=_("where to act"))
    def remedy(self, alert: Alert) -> str:
        return link(alert.link, _("Go there")) if alert.link else "—"

    def panels(self, request: HttpRequest, record: Alert) -> list[Panel]:
        notices = record.notices.order_by("pk").values_list("outlet", "sent_at", "attempts", "error")
        headers = [_("Outlet"), _("Sent at"), _("Attempts"), _("Last error")]
        return [Panel(_("E-mail and chat"), headers, list(notices)), history_panel(record)]

    @command(
        _("Acknowledge"),
        scope=Scope.ALERTS_ACKNOWLEDGE,
        bulk=True,
        when=lambda alert: not (alert.acknowledged_at or alert.cleared_at),
        help=_("This tells your colleagues that someone has seen it. An alert clears when its cause does."),
        icon="check",
    )
    def acknowledge(self, call: Call, alerts: QuerySet[Alert]) -> None:
        services.acknowledge(alerts, actor=call.actor, now=call.now)
