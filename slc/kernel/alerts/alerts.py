from functools import partial

from django.utils.translation import gettext_lazy as _

from slc.kernel.alerts.kinds import AlertType, Severity

_of_the_scheduler = partial(AlertType, severity=Severity.ERROR, link="/admin/kernel/heartbeat/")

STEP_FAILING = _of_the_scheduler("scheduler.step_failing", _("The step %(step)s keeps failing (%(error)s)."))
QUEUE_STALLED = _of_the_scheduler(
    "scheduler.queue_stalled", _("No worker on the queue %(queue)s is finishing these steps: %(steps)s.")
)
