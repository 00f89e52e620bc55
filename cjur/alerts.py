"""What the legal team is told, with or without a Hub. An alert about an event stands until acknowledged."""

from functools import partial

from django.utils.translation import gettext_lazy as _

from cjur.classification.outcomes import Outcome
from cjur.models import Reason
from slc.kernel.access.roles import Role
from slc.kernel.alerts.kinds import AlertType, Severity

_legal = partial(
    AlertType, role=Role.LEGAL, until_acknowledged=True, link="/admin/cjur/processing/%(processing)s/change/"
)

NO_NUMBER = "—"

SENTENCE = _legal(
    "cjur.sentence",
    _("Sentence in process %(cnj)s: %(outcome)s. Indicative deadline: %(deadline_date)s."),
    once=True,
    labels={**dict(Outcome.choices), NO_NUMBER: _("with no number")},
)
REVIEW = _legal("cjur.review", _("Court event %(event)s needs a review."))
EXHAUSTED = _legal(
    "cjur.retries_exhausted",
    _("Court event %(event)s failed and is no longer retried: %(reason)s."),
    severity=Severity.ERROR,
    labels=dict(Reason.choices),
)
REFUSED = _legal(
    "cjur.delivery_refused",
    _("CJUR sent a signed event that was refused with status %(status)s."),
    severity=Severity.ERROR,
    link="/admin/cjur/delivery/?status=%(status)s",
)
SILENT = _legal(
    "cjur.silent",
    _("No movement has come from CJUR since %(last_date)s. Sentences may be going unseen."),
    severity=Severity.ERROR,
    link="/admin/cjur/delivery/",
    until_acknowledged=False,
)
