"""The table of what a version of a family would change in the one in force."""

from typing import Any

from django.utils.translation import gettext as _

from cjur import comparing, configuring
from cjur.models import Configuration
from slc.kernel.admin.panels import Panel, code

Row = tuple[Any, Any, Any]


def panel(proposed: Configuration) -> Panel:
    current = configuring.in_force(proposed.family)
    rows: list[Row] = [
        (_shown(item), _shown(before), _shown(after))
        for item, before, after in comparing.compare(current, proposed)
    ]
    headers = [_("Item"), _("In force (v%(version)s)") % {"version": current.version}, str(proposed)]
    return Panel(
        _("Differences from the version in force"), headers, rows or [(_("Nothing differs."), "", "")]
    )


def _shown(cell: str | None) -> str | None:
    return code(cell) if isinstance(cell, comparing.Stored) else cell
