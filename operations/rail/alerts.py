from django.utils.translation import gettext_lazy as _

from operations.choices import Category
from operations.rail.causes import CAUSES
from operations.rail.models import Transfer
from slc.kernel.alerts.kinds import AlertType, Severity

_PRODUCTS = dict(Category.choices)
_QUEUE = "/admin/rail/transfer/?state__exact=QUEUED&category__exact=%(category)s"

CUTOFF_NEAR = AlertType(
    "window.pre_cutoff",
    _("%(category)s: the window closes at %(cutoff)s. Operations waiting: %(operations)s, for %(amount)s."),
    link=_QUEUE,
    labels=_PRODUCTS,
    once=True,
)
CUTOFF_MISSED = AlertType(
    "window.cutoff_missed",
    _("%(category)s: the cutoff for %(missed_date)s was missed. Operations: %(operations)s, for %(amount)s."),
    Severity.ERROR,
    link=_QUEUE,
    labels=_PRODUCTS,
    once=True,
    until_acknowledged=True,
)
LATE = AlertType(
    "operation.late",
    _("%(category)s: operations asked for %(payment_date)s will be paid on %(settlement_date)s."),
    link=_QUEUE,
    labels=_PRODUCTS,
    once=True,
    until_acknowledged=True,
)
PARKED = AlertType(
    "operation.parked",
    _("Operations parked: %(operations)s, for %(amount)s. %(reason)s (%(codes)s)."),
    Severity.ERROR,
    link="/admin/rail/transfer/?state__exact=PARKED",
    labels=dict(Transfer.ParkReason.choices),
)
CONTRADICTION = AlertType(
    "operation.contradicted",
    _("%(file)s contradicts what Núclea said earlier of %(operations)s operations. They are frozen."),
    Severity.CRITICAL,
    link="/admin/rail/transfer/?contradicted__exact=1",
    once=True,
    until_acknowledged=True,
)
UNANSWERED = AlertType(
    "file.unanswered",
    _("Núclea has not answered %(file)s (%(records)s records, %(amount)s)."),
    Severity.ERROR,
    link="/admin/rail/file/%(file_id)s/change/",
)
NOT_SEALED = AlertType(
    "file.not_sealed",
    _("%(category)s: a file could not be built (%(error)s)."),
    Severity.ERROR,
    link=f"{_QUEUE}&fault=not_sealed",
    labels=_PRODUCTS,
)
ANSWERS_NOT_SEALED = AlertType(
    "domicile.answers_not_sealed",
    _("%(category)s: a file of domicile answers could not be built (%(error)s)."),
    Severity.ERROR,
    link="/admin/rail/answer/?state__exact=queued",
    labels=_PRODUCTS,
)
ANSWERS_REFUSED = AlertType(
    "domicile.answers_refused",
    _("Núclea refused domicile answers: %(codes)s."),
    Severity.ERROR,
    link="/admin/rail/answer/",
)
DEAD_LETTER = AlertType(
    "inbound.dead_letter",
    _("%(file)s could not be processed: %(cause)s."),
    Severity.ERROR,
    link="/admin/rail/deadletter/%(dead_letter)s/change/",
    labels=CAUSES,
)
UNREACHABLE = AlertType(
    "nuclea.unreachable",
    _("Núclea cannot be reached: %(error)s"),
    Severity.CRITICAL,
    link="/admin/rail/file/?direction__exact=outbound",
)
BANK_UNREACHABLE = AlertType(
    "domicile.unreachable",
    _("The domicile bank is not taking credits: %(error)s"),
    Severity.ERROR,
    link="/admin/rail/transfer/?category__exact=DOMICILE",
)
NO_NOTICES = AlertType(
    "domicile.silent",
    _("No domicile notice has come from Núclea since %(last_date)s. Merchants may be going unpaid."),
    Severity.ERROR,
    link="/admin/rail/file/?direction__exact=inbound",
)
CUSTODY_UNAVAILABLE = AlertType(
    "custody.unavailable",
    _("Nothing can be signed or opened, so files wait: %(error)s"),
    Severity.CRITICAL,
    link="/admin/rail/transfer/?state__exact=QUEUED",
)
INCOMPLETE = AlertType(
    "institution.incomplete",
    _("Nothing is sent until the institution's record is complete."),
    Severity.ERROR,
    link="/admin/rail/institution/",
)
